; The eight puzzle, from:
; 413
; 726
; 58.
(define (problem eight)
  (:domain tiles)
  (:objects t1 t2 t3 t4 t5 t6 t7 t8 - tile a1 b1 c1 a2 b2 c2 a3 b3 c3 - cell)
  (:init
    (on t4 a1) (on t1 b1) (on t3 c1) (on t7 a2) (on t2 b2) (on t6 c2) (on t5 a3) (on t8 b3)
    (empty c3)
    (beside a1 a2) (beside a1 b1) (beside b1 b2) (beside b1 a1) (beside b1 c1) (beside c1 c2)
    (beside c1 b1) (beside a2 a1) (beside a2 a3) (beside a2 b2) (beside b2 b1) (beside b2 b3)
    (beside b2 a2) (beside b2 c2) (beside c2 c1) (beside c2 c3) (beside c2 b2) (beside a3 a2)
    (beside a3 b3) (beside b3 b2) (beside b3 a3) (beside b3 c3) (beside c3 c2) (beside c3 b3))
  (:goal (and
    (on t1 a1) (on t2 b1) (on t3 c1) (on t4 a2) (on t5 b2) (on t6 c2) (on t7 a3) (on t8 b3))))

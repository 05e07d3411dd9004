; No plan: two tiles have changed places.
; 123
; 54.
(define (problem swapped)
  (:domain tiles)
  (:objects t1 t2 t3 t4 t5 - tile a1 b1 c1 a2 b2 c2 - cell)
  (:init
    (on t1 a1) (on t2 b1) (on t3 c1) (on t5 a2) (on t4 b2) (empty c2)
    (beside a1 a2) (beside a1 b1) (beside b1 b2) (beside b1 a1) (beside b1 c1) (beside c1 c2)
    (beside c1 b1) (beside a2 a1) (beside a2 b2) (beside b2 b1) (beside b2 a2) (beside b2 c2)
    (beside c2 c1) (beside c2 b2))
  (:goal (and
    (on t1 a1) (on t2 b1) (on t3 c1) (on t4 a2) (on t5 b2))))

; No plan: the keeper cannot get above the box.
; @$-
; --.
(define (problem walled-in)
  (:domain sokoban)
  (:objects a1 b1 c1 a2 b2 c2 - cell)
  (:init
    (keeper a1) (box b1) (= (total-cost) 0)
    (next a1 a2 down) (next a1 b1 right) (next b1 b2 down) (next b1 a1 left) (next b1 c1 right)
    (next c1 c2 down) (next c1 b1 left) (next a2 a1 up) (next a2 b2 right) (next b2 b1 up)
    (next b2 a2 left) (next b2 c2 right) (next c2 c1 up) (next c2 b2 left))
  (:goal (and (box c2)))
  (:metric minimize (total-cost)))

; @ is the keeper, $ a box, . a target and # a wall.
; @---#
; -$$--
; -#--.
; --.--
(define (problem two-boxes)
  (:domain sokoban)
  (:objects a1 b1 c1 d1 a2 b2 c2 d2 e2 a3 c3 d3 e3 a4 b4 c4 d4 e4 - cell)
  (:init
    (keeper a1) (box b2) (box c2) (= (total-cost) 0)
    (next a1 a2 down) (next a1 b1 right) (next b1 b2 down) (next b1 a1 left) (next b1 c1 right)
    (next c1 c2 down) (next c1 b1 left) (next c1 d1 right) (next d1 d2 down) (next d1 c1 left)
    (next a2 a1 up) (next a2 a3 down) (next a2 b2 right) (next b2 b1 up) (next b2 a2 left)
    (next b2 c2 right) (next c2 c1 up) (next c2 c3 down) (next c2 b2 left) (next c2 d2 right)
    (next d2 d1 up) (next d2 d3 down) (next d2 c2 left) (next d2 e2 right) (next e2 e3 down)
    (next e2 d2 left) (next a3 a2 up) (next a3 a4 down) (next c3 c2 up) (next c3 c4 down)
    (next c3 d3 right) (next d3 d2 up) (next d3 d4 down) (next d3 c3 left) (next d3 e3 right)
    (next e3 e2 up) (next e3 e4 down) (next e3 d3 left) (next a4 a3 up) (next a4 b4 right)
    (next b4 a4 left) (next b4 c4 right) (next c4 c3 up) (next c4 b4 left) (next c4 d4 right)
    (next d4 d3 up) (next d4 c4 left) (next d4 e4 right) (next e4 e3 up) (next e4 d4 left))
  (:goal (and (box e3) (box c4)))
  (:metric minimize (total-cost)))

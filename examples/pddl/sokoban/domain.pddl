; Sokoban, with action costs: walking is free, and the pushes count.
(define (domain sokoban)
  (:requirements :typing :negative-preconditions :action-costs)
  (:types cell direction)
  (:constants up down left right - direction)
  (:predicates (keeper ?cell - cell) (box ?cell - cell) (next ?from ?to - cell ?way - direction))
  (:functions (total-cost) - number)

  (:action walk
    :parameters (?from ?to - cell ?way - direction)
    :precondition (and (keeper ?from) (next ?from ?to ?way) (not (box ?to)))
    :effect (and (not (keeper ?from)) (keeper ?to)))

  (:action push
    :parameters (?from ?at ?to - cell ?way - direction)
    :precondition (and (keeper ?from) (next ?from ?at ?way) (box ?at)
                       (next ?at ?to ?way) (not (box ?to)))
    :effect (and (not (keeper ?from)) (keeper ?at) (not (box ?at)) (box ?to)
                 (increase (total-cost) 1))))

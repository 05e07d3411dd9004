; Sliding tiles, in typed STRIPS.
(define (domain tiles)
  (:requirements :strips :typing)
  (:types tile cell)
  (:predicates (on ?tile - tile ?cell - cell) (empty ?cell - cell) (beside ?one ?other - cell))

  (:action slide
    :parameters (?tile - tile ?from ?to - cell)
    :precondition (and (on ?tile ?from) (empty ?to) (beside ?from ?to))
    :effect (and (not (on ?tile ?from)) (on ?tile ?to) (not (empty ?to)) (empty ?from))))

; Measure out water with jugs that have no marks. The amounts are numeric fluents.
(define (domain jugs)
  (:requirements :typing :numeric-fluents :equality :negative-preconditions)
  (:types jug)
  (:functions (holds ?j - jug) (size ?j - jug) (drawn))
  (:action fill
    :parameters (?j - jug)
    :effect (and (assign (holds ?j) (size ?j))
                 (increase (drawn) (- (size ?j) (holds ?j)))))
  (:action empty
    :parameters (?j - jug)
    :effect (assign (holds ?j) 0))
  (:action pour-all
    :parameters (?from ?to - jug)
    :precondition (and (not (= ?from ?to)) (<= (+ (holds ?from) (holds ?to)) (size ?to)))
    :effect (and (increase (holds ?to) (holds ?from)) (assign (holds ?from) 0)))
  (:action top-up
    :parameters (?from ?to - jug)
    :precondition (and (not (= ?from ?to)) (> (+ (holds ?from) (holds ?to)) (size ?to)))
    :effect (and (decrease (holds ?from) (- (size ?to) (holds ?to)))
                 (assign (holds ?to) (size ?to)))))

; The Tower of Hanoi in which a disk moves only to an adjacent rod, with a universal precondition.
(define (domain adjacent-hanoi)
  (:requirements :adl)
  (:types disk rod)
  (:predicates (on ?disk - disk ?rod - rod) (smaller ?one ?other - disk) (adjacent ?one ?other - rod))

  (:action move
    :parameters (?disk - disk ?from ?to - rod)
    :precondition (and (on ?disk ?from)
                       (or (adjacent ?from ?to) (adjacent ?to ?from))
                       (forall (?other - disk)
                         (imply (smaller ?other ?disk)
                                (not (or (on ?other ?from) (on ?other ?to))))))
    :effect (and (not (on ?disk ?from)) (on ?disk ?to))))

; Lights Out, with conditional effects: a press flips a lamp and those beside it.
(define (domain lights-out)
  (:requirements :adl)
  (:types lamp)
  (:predicates (lit ?lamp - lamp) (beside ?one ?other - lamp))

  (:action press
    :parameters (?pressed - lamp)
    :effect (forall (?lamp - lamp)
              (when (or (= ?lamp ?pressed) (beside ?lamp ?pressed))
                (and (when (lit ?lamp) (not (lit ?lamp)))
                     (when (not (lit ?lamp)) (lit ?lamp)))))))

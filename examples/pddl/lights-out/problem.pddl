; All nine lamps are lit.
(define (problem all-lit)
  (:domain lights-out)
  (:objects a1 b1 c1 a2 b2 c2 a3 b3 c3 - lamp)
  (:init
    (lit a1) (lit b1) (lit c1) (lit a2) (lit b2) (lit c2) (lit a3) (lit b3) (lit c3)
    (beside a1 a2) (beside a1 b1) (beside b1 b2) (beside b1 a1) (beside b1 c1) (beside c1 c2)
    (beside c1 b1) (beside a2 a1) (beside a2 a3) (beside a2 b2) (beside b2 b1) (beside b2 b3)
    (beside b2 a2) (beside b2 c2) (beside c2 c1) (beside c2 c3) (beside c2 b2) (beside a3 a2)
    (beside a3 b3) (beside b3 b2) (beside b3 a3) (beside b3 c3) (beside c3 c2) (beside c3 b3))
  (:goal (forall (?lamp - lamp) (not (lit ?lamp)))))

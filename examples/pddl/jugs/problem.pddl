; Four litres from jugs of three and five, drawing as little from the well as can be.
(define (problem four-litres)
  (:domain jugs)
  (:objects small large - jug)
  (:init (= (size small) 3) (= (size large) 5)
         (= (holds small) 0) (= (holds large) 0) (= (drawn) 0))
  (:goal (= (holds large) 4))
  (:metric minimize (drawn)))

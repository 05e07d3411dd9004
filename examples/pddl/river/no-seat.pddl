; No plan: the wolf does not fit in the boat.
(define (problem no-seat)
  (:domain river)
  (:objects wolf goat cabbage - cargo west east - bank)
  (:init (boat-at west) (at wolf west) (at goat west) (at cabbage west)
         (eats wolf goat) (eats goat cabbage) (fits goat) (fits cabbage))
  (:goal (forall (?cargo - cargo) (at ?cargo east))))

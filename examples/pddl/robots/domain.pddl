; Robots carry parcels side by side. A parcel can be put down only while the truck waits.
(define (domain robots)
  (:requirements :typing :durative-actions :timed-initial-literals)
  (:types robot parcel place)
  (:predicates (at ?r - robot ?p - place) (lies ?x - parcel ?p - place) (carries ?r - robot ?x - parcel)
               (aisle ?a ?b - place) (free ?r - robot) (truck-waits))
  (:functions (minutes ?a ?b - place))
  (:durative-action drive
    :parameters (?r - robot ?a ?b - place)
    :duration (= ?duration (minutes ?a ?b))
    :condition (and (at start (at ?r ?a)) (over all (aisle ?a ?b)))
    :effect (and (at start (not (at ?r ?a))) (at end (at ?r ?b))))
  (:durative-action pick
    :parameters (?r - robot ?x - parcel ?p - place)
    :duration (= ?duration 1)
    :condition (and (over all (at ?r ?p)) (at start (lies ?x ?p)) (at start (free ?r)))
    :effect (and (at start (not (lies ?x ?p))) (at start (not (free ?r))) (at end (carries ?r ?x))))
  (:durative-action drop
    :parameters (?r - robot ?x - parcel ?p - place)
    :duration (= ?duration 1)
    :condition (and (over all (at ?r ?p)) (at start (carries ?r ?x)) (over all (truck-waits)))
    :effect (and (at start (not (carries ?r ?x))) (at end (free ?r)) (at end (lies ?x ?p)))))

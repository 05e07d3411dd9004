; n disks take 3^n - 1 moves, which is 26 here.
(define (problem three-disks)
  (:domain adjacent-hanoi)
  (:objects small medium large - disk a b c - rod)
  (:init (adjacent a b) (adjacent b c)
         (smaller small medium) (smaller small large) (smaller medium large)
         (on small a) (on medium a) (on large a))
  (:goal (forall (?disk - disk) (on ?disk c))))

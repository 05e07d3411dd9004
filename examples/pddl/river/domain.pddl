; A river crossing, with a derived predicate: nothing may be left alone with what it eats.
(define (domain river)
  (:requirements :adl :derived-predicates)
  (:types cargo bank)
  (:predicates (at ?cargo - cargo ?bank - bank) (boat-at ?bank - bank)
               (eats ?eater ?food - cargo) (fits ?cargo - cargo) (danger))

  (:derived (danger)
    (exists (?eater ?food - cargo ?bank - bank)
      (and (eats ?eater ?food) (at ?eater ?bank) (at ?food ?bank) (not (boat-at ?bank)))))

  (:action row
    :parameters (?from ?to - bank)
    :precondition (and (not (danger)) (boat-at ?from) (not (= ?from ?to)))
    :effect (and (not (boat-at ?from)) (boat-at ?to)))

  (:action ferry
    :parameters (?cargo - cargo ?from ?to - bank)
    :precondition (and (not (danger)) (boat-at ?from) (not (= ?from ?to))
                       (at ?cargo ?from) (fits ?cargo))
    :effect (and (not (boat-at ?from)) (boat-at ?to) (not (at ?cargo ?from)) (at ?cargo ?to))))

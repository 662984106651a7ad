; The ways to place n queens, then the last one standing in a ring of which every third leaves.

(define (safe? row distance placed)
  (if placed
      (let ((gap (- row (car placed))))
        (if (= 0 (* gap (- (* gap gap) (* distance distance))))
            ()
            (safe? row (+ distance 1) (cdr placed))))
      t))

(define (ways n left row placed)
  (if (= left 0)
      1
      (if (< row n)
          (+ (if (safe? row 1 placed) (ways n (- left 1) 0 (cons row placed)) 0)
             (ways n left (+ row 1) placed))
          0)))

(define (queens n) (ways n n 0 ()))

(define (count-down n list)
  (if (= n 0) list (count-down (- n 1) (cons n list))))

; Gives the last pair of a ring of 1 to n.
(define (ring n)
  (let ((last (cons n ())))
    (set-cdr! last (count-down (- n 1) last))
    last))

(define (survivor before)
  (if (eq? before (cdr before))
      (car before)
      (let ((second (cdr (cdr before))))
        (set-cdr! second (cdr (cdr second)))
        (survivor second))))

(print (queens 9))
(print (survivor (ring 200000)))

format: 1
# Our categories, in IneqMath's terms. A category that is not listed has no counterpart there.
ineqmath_categories:
  Abel's Summation Formula: Abel's Summation Formula
  Abstract Concreteness Method: Abstract Concreteness Method
  Bernoulli's Inequality: Bernoulli's Inequality
  Cauchy-Schwarz Inequality: Cauchy-Schwarz Inequality
  Chebishev's Inequality: Chebishev's Inequality
  Convexity, Jensen's Inequality: Convexity, Jensen's Inequality
  Cyclic Sum: Cyclic Sum
  Heron's Theorem: Heron's Theorem
  Huygens Inequality: Huygens Inequality
  Hölder's Inequality: Hölder's Inequality
  Inequality Between Means: Inequality Between Means
  Karamata's Inequality: Karamata's Inequality
  Lagrange Multipliers Theorem: Lagrange Multipliers Theorem
  Maclaurin's Inequality: Maclaurin's Inequality
  Minkowski's Inequality: Minkowski's Inequality
  Miscellaneous: Miscellaneous
  Muirhead's Inequality: Muirhead's Inequality
  Rearrangement Inequality: Rearrangement Inequality
  SMV Theorem: SMV Theorem
  Schur's Inequality: Schur's Inequality
  Sum of Squares Method: Sum of Squares Method
  Suranyi's Inequality: Suranyi's Inequality
  Theorems from Differential Calculus: Theorems from Differential Calculus
  Trigonometry: Trigonometry
  Turkevici's Inequality: Turkevici's Inequality
  # These are spelled after IneqMath's pattern. Its even-numbered training rows do not use them.
  Aczel's Inequality: Aczel's Inequality
  Newton's Inequality: Newton's Inequality
  Popoviciu's Inequality: Popoviciu's Inequality
  Young's Inequality: Young's Inequality
# Phrases that hold an alias, but mean something else.
lookalikes: [Cauchy sequence, Cauchy's functional equation, Cauchy equation, Cauchy criterion, Cauchy product,
  Cauchy condensation, Cauchy's integral, Schwarz lemma, Schur complement, Schur convex, Schur concave, Schur convexity,
  Hölder continuous, Chebyshev polynomial, Chebyshev polynomials, Bernoulli number, Bernoulli numbers, Bernoulli trials,
  Minkowski sum, Abel's test, by rearrangement of, by the rearrangement of, 柯西列, 柯西方程, 切比雪夫多项式]

# An id never changes once it is released. Names and aliases match whole words, whatever their
# letter case, accents, hyphens and LaTeX commands. The statements are model-written.
format: 1
theorems:
  - id: am-gm
    name: AM-GM inequality
    category: Inequality Between Means
    aliases: [AM-GM, GM-AM, AMGM, arithmetic-geometric mean, arithmetic mean-geometric mean,
      arithmetic and geometric means, mean inequalities, 均值不等式, 算幾不等式]
    statement: For $x_1, \ldots, x_n \geq 0$, $\frac{x_1 + \cdots + x_n}{n} \geq \sqrt[n]{x_1 \cdots x_n}$, with equality only when all are equal.
  - id: weighted-am-gm
    name: Weighted AM-GM inequality
    category: Inequality Between Means
    aliases: [weighted AM-GM]
    statement: For $x_i > 0$ and weights $w_i \geq 0$ with sum 1, $\sum w_i x_i \geq \prod x_i^{w_i}$.
  - id: am-hm
    name: AM-HM inequality
    category: Inequality Between Means
    aliases: [AM-HM, HM-AM, GM-HM, HM-GM, harmonic mean]
    statement: For $x_1, \ldots, x_n > 0$, $\frac{1}{n} \sum x_i \geq \sqrt[n]{\prod x_i} \geq n / \sum \frac{1}{x_i}$.
  - id: qm-am
    name: QM-AM inequality
    category: Inequality Between Means
    aliases: [QM-AM, AM-QM, RMS-AM, AM-RMS, quadratic mean, root mean square]
    statement: For real $x_1, \ldots, x_n$, $\sqrt{\frac{1}{n} \sum x_i^2} \geq \frac{1}{n} \sum x_i$.
  - id: power-mean
    name: Power mean inequality
    category: Inequality Between Means
    aliases: [power mean, power means, 幂平均, 冪平均]
    statement: For $x_i > 0$ and non-zero $p > q$, $(\frac{1}{n} \sum x_i^p)^{1/p} \geq (\frac{1}{n} \sum x_i^q)^{1/q}$.
  - id: cauchy-schwarz
    name: Cauchy-Schwarz inequality
    category: Cauchy-Schwarz Inequality
    aliases: [Cauchy, Schwarz, Schwartz, Bunyakovsky, 柯西]
    statement: For real $a_i$ and $b_i$, $(\sum a_i^2)(\sum b_i^2) \geq (\sum a_i b_i)^2$, with equality only when the two lists are proportional.
  - id: engel-form
    name: Cauchy-Schwarz inequality in Engel form
    category: Cauchy-Schwarz Inequality
    aliases: [Engel, Titu, Sedrakyan, Bergström]
    statement: For real $a_i$ and $b_i > 0$, $\sum \frac{a_i^2}{b_i} \geq \frac{(\sum a_i)^2}{\sum b_i}$.
  - id: holder
    name: Hölder's inequality
    category: Hölder's Inequality
    aliases: [Hölder, Hoelder, 赫尔德, 赫爾德]
    statement: For $a_i, b_i \geq 0$ and $p, q > 1$ with $\frac{1}{p} + \frac{1}{q} = 1$, $\sum a_i b_i \leq (\sum a_i^p)^{1/p} (\sum b_i^q)^{1/q}$.
  - id: minkowski
    name: Minkowski's inequality
    category: Minkowski's Inequality
    aliases: [Minkowski, Minkowsky, 闵可夫斯基, 閔可夫斯基]
    statement: For $a_i, b_i \geq 0$ and $p \geq 1$, $(\sum (a_i + b_i)^p)^{1/p} \leq (\sum a_i^p)^{1/p} + (\sum b_i^p)^{1/p}$.
  - id: rearrangement
    name: Rearrangement inequality
    category: Rearrangement Inequality
    aliases: [by rearrangement, rearrangement theorem, 排序不等式]
    statement: Of all ways to pair two lists of real numbers, the sum of the products is largest when both are sorted alike, and smallest when they are sorted oppositely.
  - id: nesbitt
    name: Nesbitt's inequality
    category: Rearrangement Inequality
    aliases: [Nesbitt, Nesbit]
    statement: For $a, b, c > 0$, $\frac{a}{b+c} + \frac{b}{c+a} + \frac{c}{a+b} \geq \frac{3}{2}$.
  - id: chebyshev
    name: Chebyshev's inequality
    category: Chebishev's Inequality
    aliases: [Chebyshev, Chebishev, Chebychev, Tchebycheff, Tchebychef, 切比雪夫]
    statement: For two lists of $n$ real numbers that are sorted alike, $n \sum a_i b_i \geq (\sum a_i)(\sum b_i)$.
  - id: jensen
    name: Jensen's inequality
    category: Convexity, Jensen's Inequality
    aliases: [Jensen, 琴生]
    statement: For a convex function $f$ and weights $w_i \geq 0$ with sum 1, $\sum w_i f(x_i) \geq f(\sum w_i x_i)$.
  - id: tangent-line
    name: Tangent line method
    category: Convexity, Jensen's Inequality
    aliases: [tangent line, 切线法, 切線法]
    statement: If $f(x) \geq f(m) + f'(m)(x - m)$ on a set, then $\sum f(x_i) \geq n f(m)$ for any $n$ of its points with mean $m$.
  - id: karamata
    name: Karamata's inequality
    category: Karamata's Inequality
    aliases: [Karamata]
    statement: If $f$ is convex and $(x_i)$ majorises $(y_i)$, then $\sum f(x_i) \geq \sum f(y_i)$.
  - id: schur
    name: Schur's inequality
    category: Schur's Inequality
    aliases: [Schur, Shur, 舒尔, 舒爾]
    statement: For $a, b, c \geq 0$ and $t > 0$, $a^t(a-b)(a-c) + b^t(b-c)(b-a) + c^t(c-a)(c-b) \geq 0$.
  - id: muirhead
    name: Muirhead's inequality
    category: Muirhead's Inequality
    aliases: [Muirhead]
    statement: If the exponents $(p_i)$ majorise $(q_i)$, then $\sum_{sym} \prod x_i^{p_i} \geq \sum_{sym} \prod x_i^{q_i}$ for all $x_i > 0$.
  - id: maclaurin
    name: Maclaurin's inequality
    category: Maclaurin's Inequality
    aliases: [Maclaurin inequality, "Maclaurin's inequalities"]
    statement: If $p_k$ is the mean of all products of $k$ out of $n$ positive numbers, then $p_1 \geq p_2^{1/2} \geq \cdots \geq p_n^{1/n}$.
  - id: bernoulli
    name: Bernoulli's inequality
    category: Bernoulli's Inequality
    aliases: [Bernoulli, Bernouli, 伯努利]
    statement: For $x \geq -1$ and $r \geq 1$, $(1 + x)^r \geq 1 + rx$.
  - id: triangle-inequality
    name: Triangle inequality
    category: Miscellaneous
    aliases: [triangle inequalities, 三角不等式]
    statement: For vectors $u$ and $v$, $|u + v| \leq |u| + |v|$. So each side of a triangle is shorter than the other two together.
  - id: ravi
    name: Ravi substitution
    category: Miscellaneous
    aliases: [Ravi]
    statement: $a, b, c$ are the sides of a triangle exactly when $a = y + z$, $b = z + x$ and $c = x + y$ for some $x, y, z > 0$.
  - id: heron
    name: Heron's formula
    category: Heron's Theorem
    aliases: [Heron, 海伦公式, 海龍公式]
    statement: A triangle with sides $a, b, c$ and semiperimeter $s$ has area $\sqrt{s(s-a)(s-b)(s-c)}$.
  - id: sum-of-squares
    name: Sum of squares method
    category: Sum of Squares Method
    aliases: [SOS, trivial inequality]
    statement: A sum of squares of real numbers, each with a non-negative weight, is non-negative.
  - id: lagrange-multipliers
    name: Lagrange multipliers
    category: Lagrange Multipliers Theorem
    aliases: [Lagrange multiplier, 拉格朗日乘数, 拉格朗日乘數]
    statement: At an interior extremum of a smooth $f$ subject to $g = 0$, the gradients of $f$ and $g$ are linearly dependent.

# Convexity, calculus and general methods. Format: docs/reference/items.md. The texts are model-written.
format: 1
theorems:
  - id: jensen
    name: Jensen's inequality
    category: Convexity, Jensen's Inequality
    aliases: [Jensen, Jensens, Jenson, Jansen, 琴生, 詹森, 延森]
    statement: For a convex function $f$ and weights $w_i \geq 0$ with sum 1, $\sum w_i f(x_i) \geq f(\sum w_i x_i)$. The sign turns if $f$ is concave.
    instance: Let $a, b$ be real numbers. Prove that $\frac{a^4+2b^4}{3} \geq \left(\frac{a+2b}{3}\right)^4$.
  - id: convex-endpoints
    name: Endpoint principle for convex functions
    category: Convexity, Jensen's Inequality
    aliases: [endpoint principle, endpoint method, 端点法]
    statement: A function that is convex in each variable takes its maximum over a closed box at a corner.
    instance: Let $a, b \in [1, 2]$. Prove that $\frac{a}{b} + \frac{b}{a} \leq \frac52$.
  - id: hermite-hadamard
    name: Hermite-Hadamard inequality
    category: Convexity, Jensen's Inequality
    aliases: [Hermite-Hadamard, 埃尔米特-哈达玛]
    statement: The mean value of a convex $f$ over $[a, b]$ lies between $f(\frac{a+b}{2})$ and $\frac{f(a)+f(b)}{2}$.
    instance: Let $a < b$ be real numbers. Prove that $\left(\frac{a+b}{2}\right)^2 \leq \frac{b^3-a^3}{3(b-a)}$.
  - id: tangent-line
    name: Tangent line method
    category: Tangent Line Method
    aliases: [tangent line, tangent method, tangent trick, supporting line, 切线法, 切線法]
    statement: If $f(x) \geq f(m) + f'(m)(x - m)$ on a set, then $\sum f(x_i) \geq n f(m)$ for any $n$ of its points with mean $m$.
    instance: Let $a, b, c > 0$ such that $a+b+c = 3$. Prove that $a^3+b^3+c^3 \geq 3$.
  - id: karamata
    name: Karamata's inequality
    category: Karamata's Inequality
    aliases: [Karamata, Karamatas, majorization inequality, majorisation inequality, Hardy-Littlewood-Pólya, 卡拉玛特, 卡拉马塔, 优超不等式]
    statement: If $f$ is convex and $(x_i)$ majorises $(y_i)$, then $\sum f(x_i) \geq \sum f(y_i)$.
    instance: Let $a, b, c > 0$. Prove that $\frac{1}{2a} + \frac{1}{2b} + \frac{1}{2c} \geq \frac{1}{a+b} + \frac{1}{b+c} + \frac{1}{c+a}$.
  - id: petrovic
    name: Petrović's inequality
    category: Karamata's Inequality
    aliases: [Petrović, 彼得罗维奇不等式]
    statement: If $f$ is convex on $[0, \infty)$ and $x_i \geq 0$, then $\sum f(x_i) \leq f(\sum x_i) + (n-1) f(0)$.
    instance: Let $a, b \geq 0$. Prove that $\frac{1}{1+a} + \frac{1}{1+b} \leq \frac{1}{1+a+b} + 1$.
  - id: popoviciu
    name: Popoviciu's inequality
    category: Popoviciu's Inequality
    aliases: [Popoviciu, Popovicu, 波波维奇]
    statement: For a convex $f$, $f(a) + f(b) + f(c) + 3f(\frac{a+b+c}{3}) \geq 2 \sum_{cyc} f(\frac{a+b}{2})$.
    instance: Let $a, b, c > 0$. Prove that $\frac1a + \frac1b + \frac1c + \frac{9}{a+b+c} \geq \frac{4}{a+b} + \frac{4}{b+c} + \frac{4}{c+a}$.
  - id: smv
    name: Strong mixing variables theorem
    category: SMV Theorem
    aliases: [SMV, strong mixing variables, stronger mixing variables, 强混合变量]
    statement: Let $F$ be continuous and symmetric on a cube. If replacing the largest and the smallest argument by their mean never raises $F$, then $F(x_1, \ldots, x_n) \geq F(m, \ldots, m)$, where $m$ is the mean of all.
    instance: Let $a, b, c, d \geq 0$ such that $a+b+c+d = 4$. Prove that $a^2+b^2+c^2+d^2 \geq 4$.
  - id: mixing-variables
    name: Mixing variables method
    category: SMV Theorem
    aliases: [mixing variables, mixing variable, 混合变量]
    statement: If $f(a, b, c) \geq f(t, t, c)$ for a mean $t$ of $a$ and $b$ that keeps the constraint, then a lower bound of $f$ needs proof only where $a = b$.
    instance: Let $a, b, c \geq 0$. Prove that $a^3+b^3+c^3-3abc \geq 2\left(\frac{a+b}{2}\right)^3 + c^3 - 3c\left(\frac{a+b}{2}\right)^2$.
  - id: smoothing
    name: Smoothing principle
    category: Smoothing
    aliases: [smoothing, Sturm's method, 磨光, 调整法, 調整法]
    statement: If $f$ attains its maximum for a fixed sum of the variables, and moving two unequal variables towards each other always raises $f$, then at the maximum all are equal.
    instance: Let $a, b, t$ be real numbers such that $0 < t < b-a$. Prove that $(a+t)(b-t) > ab$.
  - id: equal-variables
    name: Equal variable theorem
    category: Smoothing
    aliases: [EV theorem, EV method, equal variables theorem, equal variable method, 等变量定理]
    statement: Among $0 \leq x_1 \leq \cdots \leq x_n$ with given sum and given sum of squares, $\sum f(x_i)$ for an $f$ with strictly convex $f'$ is largest where $x_1 = \cdots = x_{n-1}$.
    instance: Let $a, b, c \geq 0$ such that $a+b+c = 4$ and $a^2+b^2+c^2 = 6$. Prove that $a^3+b^3+c^3 \leq 10$.
  - id: n-1-equal-values
    name: n-1 equal value principle
    category: Smoothing
    aliases: [n-1 EV, 半凹半凸定理]
    statement: If a smooth $f$ on the real line is strictly concave on one side of a point and strictly convex on the other, then at any extremum of $\sum f(x_i)$ for a fixed $\sum x_i$, some $n-1$ of the $x_i$ are equal.
  - id: sum-of-squares
    name: Sum of squares method
    category: Sum of Squares Method
    aliases: [SOS, sum of squares technique, 平方和方法]
    statement: $S_a(b-c)^2 + S_b(c-a)^2 + S_c(a-b)^2 \geq 0$ if all three weights are non-negative, or if $a \geq b \geq c$ and $S_b$, $S_a + S_b$ and $S_b + S_c$ are.
    instance: Let $a \geq b \geq c$ be real numbers. Prove that $2(c-a)^2 - (b-c)^2 - 2(a-b)^2 \geq 0$.
  - id: trivial-inequality
    name: Trivial inequality
    category: Quadratics
    aliases: [completing the square, complete the square, 配方法]
    statement: The square of a real number is non-negative, and is 0 only for 0.
    instance: Let $x$ be a real number. Prove that $x^2 - 2x + 1 \geq 0$.
  - id: evident-sign
    name: Sign of a factored form
    category: Direct Comparison
    statement: A sum or product of non-negative terms is non-negative. So $A \geq B$ if $A - B$ can be written as one.
    instance: Let $x \geq 2$. Prove that $(x-1)(x-2) \geq 0$.
  - id: termwise
    name: Termwise comparison
    category: Direct Comparison
    statement: If $u_i \geq v_i$ for each $i$, then $\sum u_i \geq \sum v_i$. If also each $v_i \geq 0$, then $\prod u_i \geq \prod v_i$.
    instance: Let $a \geq 2$ and $b \geq 3$. Prove that $ab \geq 6$.
  - id: telescoping
    name: Telescoping sum
    category: Direct Comparison
    aliases: [telescoping, telescopes, 裂项]
    statement: If $t_i \geq g(i+1) - g(i)$ for each $i$ from $1$ to $n$, then $\sum_{i=1}^n t_i \geq g(n+1) - g(1)$.
  - id: discriminant
    name: Discriminant method
    category: Quadratics
    aliases: [discriminant, 判别式, 判別式]
    statement: For $a > 0$, $ax^2+bx+c \geq 0$ holds for all real $x$ exactly when $b^2 \leq 4ac$.
    instance: Let $b, c, x$ be real numbers such that $b^2 \leq 4c$. Prove that $x^2+bx+c \geq 0$.
  - id: buffalo-way
    name: Buffalo way
    category: Substitutions
    aliases: [difference substitution, 差分代换, 增量代换]
    statement: For $0 \leq a \leq b \leq c$, put $b = a+u$ and $c = a+u+v$. A polynomial that then has no negative coefficient is non-negative there.
    instance: Let $0 \leq a \leq b \leq c$. Prove that $ab^2+bc^2+ca^2 \geq a^2b+b^2c+c^2a$.
  - id: ravi
    name: Ravi substitution
    category: Substitutions
    aliases: [Ravi, 拉维代换, 内切圆代换]
    statement: $a, b, c$ are the sides of a triangle exactly when $a = y + z$, $b = z + x$ and $c = x + y$ for some $x, y, z > 0$.
    instance: Let $a, b, c$ be the sides of a triangle. Prove that $\frac{b+c-a}{2} > 0$.
  - id: homogenisation
    name: Homogenisation
    category: Substitutions
    aliases: [homogenization, homogenize, homogenise, homogenizing, homogenising, 齐次化, 齊次化]
    statement: Multiplying terms by powers of a constraint's two sides can give all terms one degree. The result is unchanged by scaling, so the constraint can be dropped.
    instance: Let $a, b > 0$ such that $a+b = 1$. Prove that $a^2+b = a^2+b(a+b)$.
  - id: induction
    name: Mathematical induction
    category: Induction
    aliases: [induction, inductive hypothesis, 归纳法, 歸納法]
    statement: A claim that holds for $n = n_0$, and for $n+1$ whenever it holds for $n \geq n_0$, holds for every integer $n \geq n_0$.
  - id: cauchy-induction
    name: Cauchy induction
    category: Induction
    aliases: [forward-backward induction, backward induction, 反向归纳法, 柯西归纳法]
    statement: A claim that holds for $n = 2$, and passes from $n$ to $2n$ and to $n-1$, holds for every positive integer $n$.
  - id: lagrange-multipliers
    name: Lagrange multipliers
    category: Lagrange Multipliers Theorem
    aliases: [Lagrange multiplier, Lagrangian, Lagrange function, Langrange multipliers, 拉格朗日乘数, 拉格朗日乘數, 拉格朗日乘子]
    statement: At an interior extremum of a smooth $f$ subject to $g = 0$, with $g$ smooth, the gradients of $f$ and $g$ are linearly dependent.
    instance: Let $x, y$ be real numbers such that $x^2+y^2 = 25$. Prove that $3x+4y \leq 25$.
  - id: mean-value
    name: Mean value theorem
    category: Theorems from Differential Calculus
    aliases: [MVT, Lagrange's mean value theorem, Cauchy's mean value theorem, 中值定理, 柯西中值定理]
    statement: If $f$ is continuous on $[a, b]$ and differentiable inside, then $f(b) - f(a) = f'(c)(b-a)$ for some $c$ inside.
    instance: Let $0 < a < b$. Prove that $b^3 - a^3 < 3b^2(b-a)$.
  - id: rolle
    name: Rolle's theorem
    category: Theorems from Differential Calculus
    aliases: [Rolle, 罗尔定理, 羅爾定理]
    statement: If $f$ is continuous on $[a, b]$, differentiable inside, and $f(a) = f(b)$, then $f'$ vanishes somewhere inside.
  - id: derivative-test
    name: First derivative test
    category: Theorems from Differential Calculus
    aliases: [derivative test, racetrack principle, 导数法]
    statement: If $f(a) \geq g(a)$ and $f' \geq g'$ on $[a, b]$, then $f \geq g$ there. So a function is least where its derivative turns from negative to positive for good.
    instance: Let $x \geq 1$. Prove that $x^3 \geq 3x - 2$.
  - id: taylor
    name: Taylor's theorem
    category: Theorems from Differential Calculus
    aliases: [Taylor, Maclaurin series, Maclaurin expansion, 泰勒]
    statement: If $f^{(n+1)} \geq 0$ on $[a, x]$, then $f(x) \geq \sum_{k=0}^n \frac{f^{(k)}(a)}{k!} (x-a)^k$.
    instance: Let $x \geq 0$. Prove that $(1+x)^5 \geq 1 + 5x + 10x^2$.
  - id: exponential-tangent
    name: Exponential inequality
    category: Exponentials and Logarithms
    aliases: [指数切线不等式]
    statement: For real $x$, $e^x \geq 1+x$. Equivalently, $\ln y \leq y-1$ for $y > 0$.
    instance: Let $x \in [1, 2]$. Prove that $e^x \geq 1+x$.
  - id: gibbs
    name: Gibbs' inequality
    category: Exponentials and Logarithms
    aliases: [log sum inequality, 吉布斯不等式]
    statement: For $p_i, q_i > 0$ with $\sum p_i = \sum q_i$, $\sum p_i \ln \frac{p_i}{q_i} \geq 0$.
    instance: Let $q \in [\frac18, \frac14]$. Prove that $\frac12 \ln \frac{1}{2q} + \frac12 \ln \frac{1}{2(1-q)} \geq 0$.

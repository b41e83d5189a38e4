# Means, and symmetric polynomials. Format: docs/reference/items.md. The texts are model-written.
format: 1
theorems:
  - id: am-gm
    name: AM-GM inequality
    category: Inequality Between Means
    aliases: [AM-GM, GM-AM, AMGM, AGM, A-G inequality, arithmetic-geometric mean, arithmetic mean-geometric mean,
      arithmetic and geometric means, arithmetic mean and geometric mean, arithmetic mean and the geometric mean,
      arithmetic-geometric inequality, mean inequality, means inequality, inequality of means, inequality between means,
      均值不等式, 平均值不等式, 平均不等式, 基本不等式, 算幾, 算几, 算术-几何平均, 算術-幾何平均]
    statement: For $x_1, \ldots, x_n \geq 0$, $\frac{x_1 + \cdots + x_n}{n} \geq \sqrt[n]{x_1 \cdots x_n}$, with equality only when all are equal.
    instance: Let $a, b, c \geq 0$. Prove that $\frac{a+b+c}{3} \geq \sqrt[3]{abc}$.
  - id: weighted-am-gm
    name: Weighted AM-GM inequality
    category: Inequality Between Means
    aliases: [weighted AM-GM, weighted AMGM, generalized AM-GM, weighted mean inequality, 加权均值不等式, 加權算幾, 加权 AM-GM]
    statement: For $x_i > 0$ and weights $w_i \geq 0$ with sum 1, $\sum w_i x_i \geq \prod x_i^{w_i}$.
    instance: Let $a, b > 0$. Prove that $\frac{1}{3}a + \frac{2}{3}b \geq a^{1/3} b^{2/3}$.
  - id: am-hm
    name: AM-HM inequality
    category: Inequality Between Means
    aliases: [AM-HM, HM-AM, AMHM, arithmetic-harmonic mean, arithmetic mean-harmonic mean, arithmetic and harmonic means, 调和平均不等式, 調和平均不等式]
    statement: For $x_1, \ldots, x_n > 0$, $\frac{1}{n} \sum x_i \geq n / \sum \frac{1}{x_i}$.
    instance: Let $a, b, c > 0$. Prove that $\frac{a+b+c}{3} \geq \frac{3}{\frac1a + \frac1b + \frac1c}$.
  - id: gm-hm
    name: GM-HM inequality
    category: Inequality Between Means
    aliases: [GM-HM, HM-GM, geometric-harmonic mean, geometric mean-harmonic mean]
    statement: For $x_1, \ldots, x_n > 0$, $\sqrt[n]{\prod x_i} \geq n / \sum \frac{1}{x_i}$.
    instance: Let $a, b > 0$. Prove that $\sqrt{ab} \geq \frac{2}{\frac1a + \frac1b}$.
  - id: qm-am
    name: QM-AM inequality
    category: Inequality Between Means
    aliases: [QM-AM, AM-QM, QM-GM, GM-QM, QM-HM, HM-QM, RMS-AM, AM-RMS, quadratic mean, root mean square, 平方平均]
    statement: For real $x_1, \ldots, x_n$, $\sqrt{\frac{1}{n} \sum x_i^2} \geq \frac{1}{n} \sum x_i$.
    instance: Let $a, b, c$ be real numbers. Prove that $\sqrt{\frac{a^2+b^2+c^2}{3}} \geq \frac{a+b+c}{3}$.
  - id: power-mean
    name: Power mean inequality
    category: Inequality Between Means
    aliases: [power mean, power means, generalized mean, generalised mean, 幂平均, 冪平均]
    statement: For $x_i > 0$ and non-zero $p > q$, $(\frac{1}{n} \sum x_i^p)^{1/p} \geq (\frac{1}{n} \sum x_i^q)^{1/q}$.
    instance: Let $a, b > 0$. Prove that $\sqrt[3]{\frac{a^3+b^3}{2}} \geq \frac{a+b}{2}$.
  - id: weighted-power-mean
    name: Weighted power mean inequality
    category: Inequality Between Means
    aliases: [weighted power mean, 加权幂平均, 加權冪平均]
    statement: For $x_i > 0$ and weights $w_i > 0$ with sum 1, $(\sum w_i x_i^p)^{1/p}$ does not decrease as the non-zero $p$ grows.
    instance: Let $a, b > 0$. Prove that $\sqrt{\frac{a^2+3b^2}{4}} \geq \frac{a+3b}{4}$.
  - id: logarithmic-mean
    name: Logarithmic mean inequality
    category: Inequality Between Means
    aliases: [logarithmic mean, 对数平均, 對數平均, 对数均值不等式]
    statement: For $a > b > 0$, $\sqrt{ab} < \frac{a-b}{\ln a - \ln b} < \frac{a+b}{2}$.
    instance: Let $x \geq 2$. Prove that $\frac{x-1}{\ln x} < \frac{x+1}{2}$.
  - id: ky-fan
    name: Ky Fan inequality
    category: Inequality Between Means
    aliases: [Ky Fan, 樊畿不等式]
    statement: For $0 < x_i \leq \frac12$, $\frac{\prod x_i}{(\sum x_i)^n} \leq \frac{\prod (1-x_i)}{(\sum (1-x_i))^n}$.
    instance: Let $a, b \in (0, \frac12]$. Prove that $\frac{ab}{(a+b)^2} \leq \frac{(1-a)(1-b)}{(2-a-b)^2}$.
  - id: young
    name: Young's inequality
    category: Young's Inequality
    aliases: [by Young, 杨氏不等式, 楊氏不等式, Young 不等式]
    statement: For $a, b \geq 0$ and $p, q > 1$ with $\frac1p + \frac1q = 1$, $ab \leq \frac{a^p}{p} + \frac{b^q}{q}$.
    instance: Let $a, b \geq 0$. Prove that $ab \leq \frac{a^3}{3} + \frac{2b^{3/2}}{3}$.
  - id: huygens
    name: Huygens' inequality
    category: Huygens Inequality
    aliases: [Huygens, Huyghens, 惠更斯不等式]
    statement: For $a_i, b_i > 0$ and weights $w_i > 0$ with sum 1, $\prod (a_i + b_i)^{w_i} \geq \prod a_i^{w_i} + \prod b_i^{w_i}$.
    instance: Let $a, b > 0$. Prove that $\sqrt{(1+a)(1+b)} \geq 1 + \sqrt{ab}$.
  - id: maclaurin
    name: Maclaurin's inequality
    category: Maclaurin's Inequality
    aliases: [Maclaurin, Mac-Laurin, McLaurin, 麦克劳林不等式, 馬克勞林不等式]
    statement: If $p_k$ is the mean of all products of $k$ out of $n$ positive numbers, then $p_1 \geq p_2^{1/2} \geq \cdots \geq p_n^{1/n}$.
    instance: Let $a, b, c > 0$. Prove that $\frac{a+b+c}{3} \geq \sqrt{\frac{ab+bc+ca}{3}}$.
  - id: newton
    name: Newton's inequality
    category: Newton's Inequality
    aliases: [牛顿不等式, 牛頓不等式]
    statement: If $p_k$ is the mean of all products of $k$ out of $n$ real numbers, and $p_0 = 1$, then $p_k^2 \geq p_{k-1} p_{k+1}$ for $0 < k < n$.
    instance: Let $a, b, c$ be real numbers. Prove that $\left(\frac{ab+bc+ca}{3}\right)^2 \geq \frac{a+b+c}{3} \cdot abc$.
  - id: muirhead
    name: Muirhead's inequality
    category: Muirhead's Inequality
    aliases: [Muirhead, Murihead, Muirheed, 米尔黑德, 缪尔海德]
    statement: If the exponents $(p_i)$ majorise $(q_i)$, then $\sum_{sym} \prod x_i^{p_i} \geq \sum_{sym} \prod x_i^{q_i}$ for all $x_i > 0$.
    instance: Let $a, b, c > 0$. Prove that $\sum_{sym} a^3 b \geq \sum_{sym} a^2 b c$.
  - id: schur
    name: Schur's inequality
    category: Schur's Inequality
    aliases: [Schur, Schurs, Shur, Schurr, 舒尔, 舒爾]
    statement: For $a, b, c \geq 0$ and $t > 0$, $a^t(a-b)(a-c) + b^t(b-c)(b-a) + c^t(c-a)(c-b) \geq 0$.
    instance: Let $a, b, c \geq 0$. Prove that $a^2(a-b)(a-c) + b^2(b-c)(b-a) + c^2(c-a)(c-b) \geq 0$.
  - id: vornicu-schur
    name: Vornicu-Schur inequality
    category: Schur's Inequality
    aliases: [Vornicu-Schur, Schur-Vornicu, generalized Schur, generalised Schur, 广义舒尔]
    statement: If $a \geq b \geq c$ and $x, y, z \geq 0$ with $x + z \geq y$, then $x(a-b)(a-c) + y(b-c)(b-a) + z(c-a)(c-b) \geq 0$.
    instance: Let $a \geq b \geq c$ be real numbers. Prove that $2(a-b)(a-c) + 3(b-c)(b-a) + (c-a)(c-b) \geq 0$.
  - id: suranyi
    name: Surányi's inequality
    category: Suranyi's Inequality
    aliases: [Surányi, Surany, 苏兰伊]
    statement: For $x_1, \ldots, x_n \geq 0$, $(n-1) \sum x_i^n + n \prod x_i \geq (\sum x_i)(\sum x_i^{n-1})$.
    instance: Let $a, b, c \geq 0$. Prove that $2(a^3+b^3+c^3) + 3abc \geq (a+b+c)(a^2+b^2+c^2)$.
  - id: turkevici
    name: Turkevici's inequality
    category: Turkevici's Inequality
    aliases: [Turkevici, Turkevich, Turkevicius, 特尔克维奇]
    statement: For $a, b, c, d \geq 0$, $a^4+b^4+c^4+d^4+2abcd$ is at least the sum of the six products of two of $a^2, b^2, c^2, d^2$.
    instance: Let $a, b, c, d \geq 0$. Prove that $a^4+b^4+c^4+d^4+2abcd \geq a^2b^2+a^2c^2+a^2d^2+b^2c^2+b^2d^2+c^2d^2$.
  - id: pqr
    name: pqr method
    category: Miscellaneous
    aliases: [pqr technique, pqr substitution, pqr notation, pqr lemma, by pqr, pqr 法, pqr 方法]
    statement: For $a, b, c \geq 0$, the values $p = a+b+c$, $q = ab+bc+ca$ and $r = abc$ satisfy $p^2 \geq 3q$, $q^2 \geq 3pr$, $pq \geq 9r$ and $p^3 \geq 27r$.
    instance: Let $a, b, c \geq 0$. Prove that $(a+b+c)(ab+bc+ca) \geq 9abc$.
  - id: product-range
    name: Range of a product of three numbers
    category: Miscellaneous
    aliases: [cubic discriminant, 三次判别式]
    statement: If real $a, b, c$ have sum $p$ and $ab+bc+ca = \frac{p^2-t^2}{3}$ with $t \geq 0$, then $(p+t)^2(p-2t) \leq 27abc \leq (p-t)^2(p+2t)$.
    instance: Let $a, b, c$ be real numbers such that $a+b+c = 0$ and $ab+bc+ca = -3$. Prove that $27abc \leq 54$.
  - id: abc-method
    name: ABC method
    category: Abstract Concreteness Method
    aliases: [ABC theorem, abstract concreteness, ABC 方法]
    statement: Fix $a+b+c$ and $ab+bc+ca$ for $a, b, c \geq 0$. A function of $abc$ that is monotone has its extremes, one that is convex its maximum, and one that is concave its minimum, at a point where two variables are equal or one is 0.
    instance: Let $a, b, c \geq 0$ such that $a+b+c = 4$ and $ab+bc+ca = 5$. Prove that $abc \leq 2$.
  - id: uvw
    name: uvw method
    category: Abstract Concreteness Method
    aliases: [by uvw, uvw technique, uvw theorem, Tejs, uvw 法]
    statement: A symmetric polynomial of degree at most 5 in $a, b, c$ is non-negative for all $a, b, c \geq 0$ exactly when it is so wherever two variables are equal or one is 0.
    instance: Let $a, b, c \geq 0$. Prove that $(a+b+c)^5 \geq 81abc(a^2+b^2+c^2)$.
  - id: cyclic-sum
    name: Cyclic sum notation
    category: Cyclic Sum
    aliases: [cyclic sum, cyclic summation, 轮换和, 輪換和, 循环和]
    statement: $\sum_{cyc} f(x_1, \ldots, x_n)$ adds the values of $f$ at the $n$ rotations of its arguments, so rotating the variables of one summand leaves it unchanged.
    instance: Let $a, b, c$ be real numbers. Prove that $\sum_{cyc} a^2 b = \sum_{cyc} b^2 c$.
  - id: vasc
    name: Vasc's inequality
    category: Cyclic Inequalities
    aliases: [Vasc, Cîrtoaje's inequality, 瓦斯克不等式]
    statement: For real $a, b, c$, $(a^2+b^2+c^2)^2 \geq 3(a^3b+b^3c+c^3a)$.
    instance: Let $a, b$ be real numbers. Prove that $(a^2+b^2)^2 \geq 3a^3b$.
  - id: shapiro
    name: Shapiro's inequality
    category: Cyclic Inequalities
    aliases: [Shapiro, 夏皮罗不等式]
    statement: For $x_1, \ldots, x_n > 0$, with $n$ even and at most 12 or odd and at most 23, $\sum_{cyc} \frac{x_1}{x_2+x_3} \geq \frac n2$.
    instance: Let $a, b, c, d > 0$. Prove that $\frac{a}{b+c} + \frac{b}{c+d} + \frac{c}{d+a} + \frac{d}{a+b} \geq 2$.
  - id: iran-96
    name: Iran 96 inequality
    category: Cyclic Inequalities
    aliases: [Ji Chen's inequality, 伊朗96不等式]
    statement: For $a, b, c > 0$, $(ab+bc+ca) \sum_{cyc} \frac{1}{(a+b)^2} \geq \frac94$.
    instance: Let $a, b, c > 0$. Prove that $(ab+bc+ca) \sum_{cyc} \frac{1}{(a+b)^2} \geq \frac94$.

# Sums of products, norms and order. Format: docs/reference/items.md. The texts are model-written.
format: 1
theorems:
  - id: cauchy-schwarz
    name: Cauchy-Schwarz inequality
    category: Cauchy-Schwarz Inequality
    aliases: [Cauchy, Cauchy-Schwarz, Cauchy-Schwartz, Cauchy-Shwarz, Cauchy-Swartz, CauchySchwarz, Cauchys, Cauhy, Couchy, Schwarz, Schwartz,
      Bunyakovsky, Buniakowski, Bunyakovskii, Buniakovsky, Cauchy-Bunyakovsky-Schwarz, CBS, BCS, by CS, CS inequality, 柯西, 科西]
    statement: For real $a_i$ and $b_i$, $(\sum a_i^2)(\sum b_i^2) \geq (\sum a_i b_i)^2$, with equality only when the two lists are proportional.
    instance: Let $a, b, x, y$ be real numbers. Prove that $(a^2+b^2)(x^2+y^2) \geq (ax+by)^2$.
  - id: engel-form
    name: Cauchy-Schwarz inequality in Engel form
    category: Cauchy-Schwarz Inequality
    aliases: [Engel, Cauchy-Schwarz in Engel form, Titu, Titus lemma, Sedrakyan, Bergström, 柯西分式, 分式柯西]
    statement: For real $a_i$ and $b_i > 0$, $\sum \frac{a_i^2}{b_i} \geq \frac{(\sum a_i)^2}{\sum b_i}$.
    instance: Let $a, b$ be real numbers and $x, y > 0$. Prove that $\frac{a^2}{x} + \frac{b^2}{y} \geq \frac{(a+b)^2}{x+y}$.
  - id: weighted-cauchy-schwarz
    name: Weighted Cauchy-Schwarz inequality
    category: Cauchy-Schwarz Inequality
    aliases: [weighted Cauchy-Schwarz, weighted Cauchy, 加权柯西]
    statement: For real $a_i, b_i$ and weights $w_i > 0$, $(\sum w_i a_i^2)(\sum w_i b_i^2) \geq (\sum w_i a_i b_i)^2$.
    instance: Let $a, b, x, y$ be real numbers. Prove that $(2a^2+3b^2)(2x^2+3y^2) \geq (2ax+3by)^2$.
  - id: lagrange-identity
    name: Lagrange's identity
    category: Cauchy-Schwarz Inequality
    aliases: [Brahmagupta-Fibonacci identity, 拉格朗日恒等式, 拉格朗日恆等式]
    statement: For real $a_i$ and $b_i$, $(\sum a_i^2)(\sum b_i^2) - (\sum a_i b_i)^2 = \sum_{i<j} (a_i b_j - a_j b_i)^2$.
    instance: Let $a, b, x, y$ be real numbers. Prove that $(a^2+b^2)(x^2+y^2) - (ax+by)^2 = (ay-bx)^2$.
  - id: aczel
    name: Aczél's inequality
    category: Aczel's Inequality
    aliases: [Aczél, 阿采尔不等式]
    statement: For real $a_i, b_i$ with $a_1^2 > a_2^2 + \cdots + a_n^2$, $(a_1 b_1 - \sum_{i>1} a_i b_i)^2 \geq (a_1^2 - \sum_{i>1} a_i^2)(b_1^2 - \sum_{i>1} b_i^2)$.
    instance: Let $a, b, x, y$ be real numbers such that $a^2 > b^2$. Prove that $(ax-by)^2 \geq (a^2-b^2)(x^2-y^2)$.
  - id: kantorovich
    name: Kantorovich's inequality
    category: Reverse Inequalities
    aliases: [Kantorovich, Kantorovic, Schweitzer, 康托洛维奇]
    statement: For $0 < m \leq x_i \leq M$ and weights $w_i \geq 0$ with sum 1, $(\sum w_i x_i)(\sum \frac{w_i}{x_i}) \leq \frac{(m+M)^2}{4mM}$.
    instance: Let $a, b \in [1, 2]$. Prove that $\frac{a+b}{2} \left(\frac{1}{2a} + \frac{1}{2b}\right) \leq \frac98$.
  - id: polya-szego
    name: Pólya-Szegő inequality
    category: Reverse Inequalities
    aliases: [Pólya-Szegő, 波利亚-舍贵]
    statement: For $0 < a \leq a_i \leq A$ and $0 < b \leq b_i \leq B$, $(\sum a_i^2)(\sum b_i^2) \leq \frac{(ab+AB)^2}{4abAB} (\sum a_i b_i)^2$.
    instance: Let $x, y \in [1, 2]$. Prove that $2(x^2+y^2) \leq \frac98 (x+y)^2$.
  - id: gruss
    name: Grüss inequality
    category: Reverse Inequalities
    aliases: [Grüss, Gruess, 格吕斯不等式]
    statement: For $a_i \in [a, A]$ and $b_i \in [b, B]$, $|\frac1n \sum a_i b_i - \frac{1}{n^2} \sum a_i \sum b_i| \leq \frac{(A-a)(B-b)}{4}$.
    instance: Let $a, b, x, y \in [0, 1]$. Prove that $\frac{ax+by}{2} - \frac{(a+b)(x+y)}{4} \leq \frac14$.
  - id: holder
    name: Hölder's inequality
    category: Hölder's Inequality
    aliases: [Hölder, Hoelder, Holders inequality, Hőlder, 赫尔德, 赫爾德, 霍尔德]
    statement: For $a_i, b_i \geq 0$ and $p, q > 1$ with $\frac{1}{p} + \frac{1}{q} = 1$, $\sum a_i b_i \leq (\sum a_i^p)^{1/p} (\sum b_i^q)^{1/q}$.
    instance: Let $a, b \geq 0$. Prove that $a + b \leq (a^3+b^3)^{1/3} \cdot 2^{2/3}$.
  - id: generalised-holder
    name: Generalised Hölder inequality
    category: Hölder's Inequality
    aliases: [generalised Hölder, generalized Hölder, Carlson's inequality, 卡尔松不等式]
    statement: For $k$ lists of $n$ numbers $a_{ji} \geq 0$, $\prod_{j=1}^k \sum_{i=1}^n a_{ji} \geq (\sum_{i=1}^n \sqrt[k]{a_{1i} \cdots a_{ki}})^k$.
    instance: Let $a, b, c \geq 0$. Prove that $(1+a^3)(1+b^3)(1+c^3) \geq (1+abc)^3$.
  - id: radon
    name: Radon's inequality
    category: Hölder's Inequality
    aliases: [Radon, 权方和, 權方和]
    statement: For $a_i \geq 0$, $b_i > 0$ and $p > 0$, $\sum \frac{a_i^{p+1}}{b_i^p} \geq \frac{(\sum a_i)^{p+1}}{(\sum b_i)^p}$.
    instance: Let $x, y > 0$. Prove that $\frac{1}{x^2} + \frac{8}{y^2} \geq \frac{27}{(x+y)^2}$.
  - id: minkowski
    name: Minkowski's inequality
    category: Minkowski's Inequality
    aliases: [Minkowski, Minkowsky, Minkovski, Minkovsky, 闵可夫斯基, 閔可夫斯基, 闵科夫斯基]
    statement: For $a_i, b_i \geq 0$ and $p \geq 1$, $(\sum (a_i + b_i)^p)^{1/p} \leq (\sum a_i^p)^{1/p} + (\sum b_i^p)^{1/p}$.
    instance: Let $a, b \geq 0$. Prove that $\sqrt{(a+b)^2+4} \leq \sqrt{a^2+1} + \sqrt{b^2+1}$.
  - id: weighted-minkowski
    name: Weighted Minkowski inequality
    category: Minkowski's Inequality
    aliases: [weighted Minkowski, 加权闵可夫斯基]
    statement: For $a_i, b_i \geq 0$, $w_i > 0$ and $p \geq 1$, $(\sum w_i (a_i + b_i)^p)^{1/p} \leq (\sum w_i a_i^p)^{1/p} + (\sum w_i b_i^p)^{1/p}$.
    instance: Let $a, b \geq 0$. Prove that $\sqrt{2(a+b)^2+12} \leq \sqrt{2a^2+3} + \sqrt{2b^2+3}$.
  - id: mahler
    name: Mahler's inequality
    category: Minkowski's Inequality
    aliases: [Mahler, 马勒不等式]
    statement: For $a_i, b_i > 0$, $\sqrt[n]{\prod (a_i+b_i)} \geq \sqrt[n]{\prod a_i} + \sqrt[n]{\prod b_i}$.
    instance: Let $a, b, x, y > 0$. Prove that $\sqrt{(a+x)(b+y)} \geq \sqrt{ab} + \sqrt{xy}$.
  - id: triangle-inequality
    name: Triangle inequality
    category: Absolute Values
    aliases: [triangular inequality, 三角不等式, 绝对值不等式]
    statement: For vectors $u$ and $v$, $|u + v| \leq |u| + |v|$. So no side of a triangle is longer than the other two together.
    instance: Let $a, b$ be real numbers. Prove that $|a+b| \leq |a| + |b|$.
  - id: reverse-triangle
    name: Reverse triangle inequality
    category: Absolute Values
    aliases: [反三角不等式]
    statement: For vectors $u$ and $v$, $|u - v| \geq |u| - |v|$.
    instance: Let $a, b$ be real numbers. Prove that $|a-b| \geq |a| - |b|$.
  - id: hlawka
    name: Hlawka's inequality
    category: Absolute Values
    aliases: [Hlawka, 拉夫卡不等式]
    statement: For vectors $u, v, w$ in Euclidean space, $|u| + |v| + |w| + |u+v+w| \geq |u+v| + |v+w| + |w+u|$.
    instance: Let $a, b$ be real numbers. Prove that $|a| + |b| + 1 + |a+b+1| \geq |a+b| + |b+1| + |a+1|$.
  - id: rearrangement
    name: Rearrangement inequality
    category: Rearrangement Inequality
    aliases: [by rearrangement, by the rearrangement, rearrangement theorem, rearrangements inequality, rearangement inequality,
      re-arrangement inequality, 排序不等式, 排序原理]
    statement: Of all ways to pair two lists of real numbers, the sum of the products is largest when both are sorted alike, and smallest when they are sorted oppositely.
    instance: Let $a, b, x, y$ be real numbers such that $a \geq b$ and $x \geq y$. Prove that $ax+by \geq ay+bx$.
  - id: nesbitt
    name: Nesbitt's inequality
    category: Rearrangement Inequality
    aliases: [Nesbitt, Nesbit, Nessbit, Nesbitts, 内斯比特, 內斯比特]
    statement: For $a, b, c > 0$, $\frac{a}{b+c} + \frac{b}{c+a} + \frac{c}{a+b} \geq \frac{3}{2}$.
    instance: Let $a, b, c > 0$. Prove that $\frac{a}{b+c} + \frac{b}{c+a} + \frac{c}{a+b} \geq \frac{3}{2}$.
  - id: chebyshev
    name: Chebyshev's inequality
    category: Chebishev's Inequality
    aliases: [Chebyshev, Chebishev, Chebychev, Chebyshov, Chebysev, Cebysev, Cebisev, Tchebycheff, Tchebychef, Tchebychev, Tchebyshev, 切比雪夫, 柴比雪夫]
    statement: For two lists of $n$ real numbers that are sorted alike, $n \sum a_i b_i \geq (\sum a_i)(\sum b_i)$. The sign turns if they are sorted oppositely.
    instance: Let $a, b, x, y$ be real numbers such that $a \geq b$ and $x \geq y$. Prove that $2(ax+by) \geq (a+b)(x+y)$.
  - id: weighted-chebyshev
    name: Weighted Chebyshev inequality
    category: Chebishev's Inequality
    aliases: [weighted Chebyshev, weighted Chebishev, 加权切比雪夫]
    statement: For two real lists sorted alike and weights $w_i \geq 0$ with sum 1, $\sum w_i a_i b_i \geq (\sum w_i a_i)(\sum w_i b_i)$.
    instance: Let $a, b, x, y$ be real numbers such that $a \geq b$ and $x \geq y$. Prove that $\frac{ax+2by}{3} \geq \frac{a+2b}{3} \cdot \frac{x+2y}{3}$.
  - id: abel-summation
    name: Abel's summation formula
    category: Abel's Summation Formula
    aliases: [Abel, summation by parts, 阿贝尔, 阿貝爾]
    statement: With $S_k = a_1 + \cdots + a_k$, $\sum_{k=1}^n a_k b_k = S_n b_n + \sum_{k=1}^{n-1} S_k (b_k - b_{k+1})$.
    instance: Let $a, b, c, x, y, z$ be real numbers. Prove that $ax+by+cz = (a+b+c)z + a(x-y) + (a+b)(y-z)$.
  - id: abel-inequality
    name: Abel's inequality
    category: Abel's Summation Formula
    aliases: [阿贝尔不等式]
    statement: If $b_1 \geq \cdots \geq b_n \geq 0$ and every sum $a_1 + \cdots + a_k$ lies in $[m, M]$, then $m b_1 \leq \sum a_k b_k \leq M b_1$.
    instance: Let $a, b, x, y$ be real numbers such that $x \geq y \geq 0$, $a \leq 1$ and $a+b \leq 1$. Prove that $ax+by \leq x$.
  - id: bernoulli
    name: Bernoulli's inequality
    category: Bernoulli's Inequality
    aliases: [Bernoulli, Bernouli, Bernoullis, Bernouilli, 伯努利, 贝努利, 白努利]
    statement: For $x > -1$, $(1 + x)^r \geq 1 + rx$ if $r \geq 1$ or $r \leq 0$. The sign turns for $0 \leq r \leq 1$.
    instance: Let $x > -1$. Prove that $(1+x)^5 \geq 1 + 5x$.
  - id: weierstrass-product
    name: Weierstrass product inequality
    category: Bernoulli's Inequality
    aliases: [Weierstrass inequality, generalized Bernoulli, generalised Bernoulli, 魏尔斯特拉斯不等式]
    statement: If $x_1, \ldots, x_n \geq -1$ all have the same sign, then $\prod (1+x_i) \geq 1 + \sum x_i$.
    instance: Let $a, b, c \in [0, 1]$. Prove that $(1-a)(1-b)(1-c) \geq 1-a-b-c$.
  - id: hardy
    name: Hardy's inequality
    category: Inequalities for Series
    aliases: [哈代不等式]
    statement: For $a_k \geq 0$ and $p > 1$, $\sum_{k=1}^n (\frac{a_1 + \cdots + a_k}{k})^p \leq (\frac{p}{p-1})^p \sum_{k=1}^n a_k^p$.
    instance: Let $a, b \geq 0$. Prove that $a^2 + \left(\frac{a+b}{2}\right)^2 \leq 4(a^2+b^2)$.
  - id: carleman
    name: Carleman's inequality
    category: Inequalities for Series
    aliases: [Carleman, 卡莱曼不等式]
    statement: For $a_k \geq 0$, $\sum_{k=1}^n \sqrt[k]{a_1 \cdots a_k} \leq e \sum_{k=1}^n a_k$.
    instance: Let $a, b \geq 0$. Prove that $a + \sqrt{ab} \leq e(a+b)$.
  - id: hilbert
    name: Hilbert's inequality
    category: Inequalities for Series
    aliases: [希尔伯特不等式]
    statement: For real $a_i$ and $b_j$, $\sum_{i,j \geq 1} \frac{a_i b_j}{i+j} \leq \pi \sqrt{\sum a_i^2} \sqrt{\sum b_j^2}$.
    instance: Let $a, b$ be real numbers. Prove that $\frac{a^2}{2} + \frac{2ab}{3} + \frac{b^2}{4} \leq \pi(a^2+b^2)$.

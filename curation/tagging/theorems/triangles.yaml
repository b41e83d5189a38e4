# Trigonometry and triangles. Format: docs/reference/items.md. The texts are model-written.
format: 1
theorems:
  - id: trigonometric-substitution
    name: Trigonometric substitution
    category: Trigonometry
    aliases: [trig substitution, trigonometrical substitution, 三角代换, 三角换元, 三角代換]
    statement: Positive $x, y, z$ with $xy+yz+zx = 1$ are the tangents of the half angles of a triangle. With $x^2+y^2+z^2+2xyz = 1$ they are the cosines of the angles of an acute one.
    instance: Let $A, B, C$ be the angles of a triangle. Prove that $\cos^2 A + \cos^2 B + \cos^2 C + 2\cos A \cos B \cos C = 1$.
  - id: law-of-cosines
    name: Law of cosines
    category: Trigonometry
    aliases: [cosine law, cosine rule, cosine theorem, 余弦定理, 餘弦定理]
    statement: In a triangle where the angle $C$ faces the side $c$, $c^2 = a^2+b^2-2ab \cos C$.
    instance: In triangle $ABC$ with sides $a, b, c$, prove that $c^2 = a^2+b^2-2ab \cos C$.
  - id: law-of-sines
    name: Law of sines
    category: Trigonometry
    aliases: [sine law, sine rule, sine theorem, 正弦定理]
    statement: In a triangle with circumradius $R$, each side is $2R$ times the sine of the angle that faces it.
    instance: In triangle $ABC$ with sides $a, b, c$ and circumradius $R$, prove that $a = 2R \sin A$.
  - id: jordan
    name: Jordan's inequality
    category: Trigonometry
    aliases: [若尔当不等式, 约当不等式]
    statement: For $0 \leq x \leq \frac{\pi}{2}$, $\frac{2x}{\pi} \leq \sin x \leq x$.
    instance: Let $x \in [\frac12, 1]$. Prove that $\sin x \geq \frac{2x}{\pi}$.
  - id: wolstenholme
    name: Wolstenholme's inequality
    category: Trigonometry
    aliases: [embedding inequality, 嵌入不等式]
    statement: For real $x, y, z$ and the angles $A, B, C$ of a triangle, $x^2+y^2+z^2 \geq 2yz \cos A + 2zx \cos B + 2xy \cos C$.
    instance: Let $A, B, C$ be the angles of a triangle. Prove that $3 \geq 2\cos A + 2\cos B + 2\cos C$.
  - id: heron
    name: Heron's formula
    category: Heron's Theorem
    aliases: [Heron, Herons, Hero's formula, 海伦公式, 海龍公式]
    statement: A triangle with sides $a, b, c$ and semiperimeter $s$ has area $\sqrt{s(s-a)(s-b)(s-c)}$.
    instance: Let $a, b, c$ be the sides of a triangle with semiperimeter $s$ and area $S$. Prove that $S^2 = s(s-a)(s-b)(s-c)$.
  - id: euler-triangle
    name: Euler's inequality
    category: Triangle Geometry
    aliases: [Euler's triangle inequality, 欧拉不等式, 歐拉不等式]
    statement: A triangle's circumradius is at least twice its inradius.
    instance: Let $a, b, c$ be the sides of a triangle with circumradius $R$ and inradius $r$. Prove that $R \geq 2r$.
  - id: weitzenbock
    name: Weitzenböck's inequality
    category: Triangle Geometry
    aliases: [Weitzenböck, Weitzenboeck, Weizenbock, 外森比克]
    statement: A triangle with sides $a, b, c$ and area $S$ has $a^2+b^2+c^2 \geq 4\sqrt3 S$.
    instance: Let $a, b, c$ be the sides of a triangle with area $S$. Prove that $a^2+b^2+c^2 \geq 4\sqrt{3} S$.
  - id: hadwiger-finsler
    name: Hadwiger-Finsler inequality
    category: Triangle Geometry
    aliases: [Hadwiger-Finsler, Finsler-Hadwiger, 芬斯勒-哈德维格]
    statement: A triangle with sides $a, b, c$ and area $S$ has $a^2+b^2+c^2 \geq 4\sqrt3 S + (a-b)^2 + (b-c)^2 + (c-a)^2$.
    instance: Let $a, b, c$ be the sides of a triangle with area $S$. Prove that $a^2+b^2+c^2 \geq 4\sqrt{3} S + (a-b)^2 + (b-c)^2 + (c-a)^2$.
  - id: gerretsen
    name: Gerretsen's inequality
    category: Triangle Geometry
    aliases: [Gerretsen, Gerretson, 格雷特森不等式]
    statement: A triangle with semiperimeter $s$, circumradius $R$ and inradius $r$ has $16Rr - 5r^2 \leq s^2 \leq 4R^2 + 4Rr + 3r^2$.
    instance: Let $a, b, c$ be the sides of a triangle with semiperimeter $s$, circumradius $R$ and inradius $r$. Prove that $s^2 \geq 16Rr - 5r^2$.
  - id: mitrinovic
    name: Mitrinović's inequality
    category: Triangle Geometry
    aliases: [米特里诺维奇不等式]
    statement: A triangle with semiperimeter $s$, circumradius $R$ and inradius $r$ has $3\sqrt3 r \leq s \leq \frac{3\sqrt3}{2} R$.
    instance: Let $a, b, c$ be the sides of a triangle with semiperimeter $s$ and inradius $r$. Prove that $s \geq 3\sqrt{3} r$.
  - id: leibniz
    name: Leibniz's inequality
    category: Triangle Geometry
    aliases: [莱布尼茨不等式]
    statement: A triangle with sides $a, b, c$ and circumradius $R$ has $a^2+b^2+c^2 \leq 9R^2$.
    instance: Let $a, b, c$ be the sides of a triangle with circumradius $R$. Prove that $a^2+b^2+c^2 \leq 9R^2$.
  - id: padoa
    name: Padoa's inequality
    category: Triangle Geometry
    aliases: [Padoa, Lehmus inequality, 帕多阿不等式]
    statement: The sides $a, b, c$ of a triangle satisfy $abc \geq (a+b-c)(b+c-a)(c+a-b)$.
    instance: Let $a, b, c$ be the sides of a triangle. Prove that $abc \geq (a+b-c)(b+c-a)(c+a-b)$.
  - id: ptolemy
    name: Ptolemy's inequality
    category: Triangle Geometry
    aliases: [Ptolemy, 托勒密]
    statement: Any four points of a plane satisfy $AB \cdot CD + BC \cdot DA \geq AC \cdot BD$.
    instance: Let $a, b, c$ be real numbers. Prove that $|a-b| \cdot |c| + |b-c| \cdot |a| \geq |a-c| \cdot |b|$.
  - id: erdos-mordell
    name: Erdős-Mordell inequality
    category: Triangle Geometry
    aliases: [Erdős-Mordell, 埃尔德什-莫德尔]
    statement: For a point inside a triangle, the distances to the vertices add up to at least twice the distances to the lines of the sides.

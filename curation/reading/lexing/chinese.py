"""Chinese, in both scripts, as the English words that the phrase rules know.

Problems keep nearly the same order in both languages. The few rules for where they do not
("f 的最小值") stand beside their English twins. A character that is not listed is not understood.
"""

from __future__ import annotations

from collections.abc import Iterator

_PAIRS = (
    "設设 證证 試试 請请 實实 數数 負负 為为 滿满 對对 於于 則则 當当 時时 邊边 長长 銳锐 鈍钝 "
    "內内 積积 圓圆 徑径 線线 別别 個个 條条 號号 與与 並并 兩两 異异 這这 裡里 裏里 給给 確确 "
    "恆恒 項项 題题 習习 練练 問问 麼么 們们 屬属 區区 間间 過过 應应 總总 現现 記记 義义 輪轮 "
    "換换 環环 稱称 論论 說说 該该 嗎吗 約约 範范 圍围 計计 係系 關关 週周 測测 驗验 繫系 後后 "
    "僅仅 學学 歸归 納纳 復复 複复 較较 規规 遞递 減减 絕绝 邊边 無无 窮穷 個个 範范 陣阵"
)
_SIMPLIFIED = str.maketrans({pair[0]: pair[1] for pair in _PAIRS.split()})

_ENGLISH = {
    "let": "设 令 记 约定 规定 并约定 假设 假定 已知 已知有 现有 定义",
    "if": "若 如果 假如 假若 如 倘若 只要",
    "when": "当",
    "given": "给定",
    "where": "其中 这里 此处",
    "for": "对 对于",
    "any": "任意 任何 任一 所有 一切 每个 每一个 任意的 所有的 全体",
    "such that": "满足 使 使得 适合 满足条件 满足关系 满足关系式 且满足 并满足 符合 "
    "满足不等式 满足等式 满足方程 满足方程组 满足约束条件 满足如下条件 满足下列条件 适合条件",
    "find such that": "求使 求使得 试求使",
    "and": "且 并且 而且 和 与 及 以及 并 又",
    "or": "或 或者",
    "then": "则 那么 则有 那么有",
    "we have": "有 总是有 一定有 都有 均有 恒有 总有 必有 皆有 我们有",
    "prove that": "证明 求证 试证 试证明 请证明 请证 证",
    "inequality": "不等式",
    "the following inequality": "下列不等式 以下不等式 如下不等式 下面的不等式 下述不等式 下式",
    "holds": "成立 一定成立 必成立 都成立 均成立 皆成立",
    "always holds": "恒成立 总成立",
    "be": "为 是 均为 都是 皆为 都为 均是 皆是 表示 全为",
    "be severally": "分别为 分别是 分别表示",
    "all": "均 都 皆",
    "positive": "正 正的",
    "negative": "负",
    "nonnegative": "非负",
    "nonzero": "非零 不为零 不等于零",
    "distinct": "互不相等 互不相同 两两不等 两两不同 两两不相等 不同 相异 互异 不相等 两两相异",
    "not all equal": "不全相等 不全相同",
    "not all zero": "不全为零",
    "real": "实数",
    "number": "数",
    "integer": "整数",
    "odd integer": "奇数",
    "even integer": "偶数",
    "complex number": "复数",
    "sequence": "数列 序列 无穷数列",
    "real sequence": "实数列 实数序列",
    "positive sequence": "正项数列 正数列 正实数列 正数数列",
    "whose modulus": "的模 的绝对值 的模长",
    "integer part": "整数部分",
    "fractional part": "小数部分",
    "cyclic sum": "循环和 轮换和 循环求和 轮换求和",
    "symmetric sum": "对称和",
    "compare": "比较 试比较",
    "size": "大小",
    "except": "除 除了",
    "excepted": "外 以外 之外",
    "at least one is": "至少有一个 至少有一 至少有一个数 必有一个",
    "of opposite signs": "异号",
    "legs": "两直角边 直角边 两条直角边 两直角边长 直角边长",
    "hypotenuse": "斜边 斜边长",
    "medians": "中线 三条中线 中线长 三条中线长",
    "altitudes": "三条高 三条高线 三边上的高",
    "natural number": "自然数",
    "constant": "常数 实常数",
    "two": "两个",
    "three": "三个",
    "four": "四个",
    "five": "五个",
    "": "个 请 试",
    "greater than": "大于",
    "less than": "小于",
    "at least": "不小于 大于等于 大于或等于",
    "at most": "不大于 不超过 小于等于 小于或等于",
    "in": "在 属于",
    "interval": "区间",
    "with sum": "和为 之和为 的和为 其和为 且和为 和等于",
    "whose sum": "之和 的和 其和",
    "whose sum of squares": "的平方和 平方和",
    "whose sum of cubes": "的立方和 立方和",
    "whose sum of reciprocals": "的倒数和 的倒数之和 倒数和",
    "whose product": "之积 的积 的乘积",
    "with product": "积为 之积为 的积为 乘积为 其积为 的乘积为",
    ",": "的 时 中 上 内",
    "triangle": "三角形 一个三角形 某三角形 一三角形 某个三角形",
    "acute": "锐角",
    "obtuse": "钝角",
    "right": "直角",
    "sides": "边 三边 边长 三边长 三条边 三条边长 三边的长 三边之长 三条边的长 之三边长 之三边",
    "opposite sides": "的对边 所对的边 所对边 对边 所对的边长 的对边长 对应的边",
    "angles": "角 内角 三内角 三个内角",
    "area": "面积 其面积",
    "perimeter": "周长 其周长",
    "semiperimeter": "半周长",
    "circumradius": "外接圆半径 外接圆的半径",
    "inradius": "内切圆半径 内切圆的半径",
    "find": "求 试求 求出 确定 试确定 计算",
    "largest": "最大 最大的",
    "smallest": "最小 最小的",
    "largest value": "最大值",
    "smallest value": "最小值",
    "has minimum": "的最小值 之最小值 的最小可能值 有最小值",
    "has maximum": "的最大值 之最大值 的最大可能值 有最大值",
    "what": "多少 何",
    "find at this point": "求此时 求出此时 指出此时 求相应的 求对应的",
    "their values": "的值 之值 的取值",
    "no two are": "没有两个同时为 其中没有两个同时为 任意两个不同时为",
    "not all are": "不同时为 不全为",
    "zero": "零",
    "function": "函数",
    "expression": "代数式 式子 表达式",
    "when does equality hold": "等号何时成立 何时等号成立 何时取等号 何时取等 "
    "等号什么时候成立 什么时候等号成立 等号何时取到",
    "find the equality case": "指出等号成立的条件 求等号成立的条件 说明等号成立的条件 "
    "确定等号成立的条件 指出等号何时成立 说明等号何时成立 讨论等号成立的条件 指出等号成立条件",
    "equality holds iff": "等号成立当且仅当",
    "iff": "当且仅当 若且唯若",
    "equality holds": "等号成立 取等号 取等",
    "by induction": "用数学归纳法 利用数学归纳法",
    "identity": "恒等式",
    "equals": "等于",
    "of the same sign": "同号",
    "problem": "题 问题 题目 例 例题 习题 练习",
}
_DICTIONARY = {word: english for english, words in _ENGLISH.items() for word in words.split()}
_LONGEST = max(map(len, _DICTIONARY))


def translate(run: str) -> Iterator[tuple[str, int, int]]:
    """Each English word, with the offsets in `run` of the characters that gave it."""
    run, start = run.translate(_SIMPLIFIED), 0
    while start < len(run):
        ends = range(min(len(run), start + _LONGEST), start, -1)
        end = next((end for end in ends if run[start:end] in _DICTIONARY), start + 1)
        for word in _DICTIONARY.get(run[start:end], run[start:end]).split():
            yield word, start, end
        start = end

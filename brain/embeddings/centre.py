"""Puts every model's cosines on the built-in model's scale, which the ranking's and the hints' thresholds are for.

Many models give even unrelated texts a cosine of 0.7 or more, because all their vectors lean one way. The centre is
the mean vector of some texts that have nothing in common. With it taken off, unrelated texts come out near 0.
"""

from brain.embeddings.words import Floats

LEANING = 0.2

# Stored vectors depend on these.
UNRELATED = (
    "The ferry leaves the north pier at dawn.",
    "Knead the dough until it springs back",
    "Our choir has two new tenors.",
    "why do cats purr",
    "Glaciers carve valleys over thousands of years.",
    "The goalkeeper was sent off after 70 minutes",
    "violin strings",
    "Ottilie inherited her aunt's stamp album.",
    "How deep should tulip bulbs be planted?",
    "A prime number has exactly two divisors",
    "The jury could not agree on a verdict.",
    "umbrella",
    "Never mix bleach with ammonia",
    "Which king built this castle?",
    "The compiler warns about unused variables.",
    "wool socks in size 43",
    "Interest rates fell for a third year running.",
    "Toddlers need a nap after midday",
    "comet",
    "We repainted the canoe bright yellow.",
    "Der Zahnarzt hat am Ende doch nicht gebohrt.",
    "¿Cuándo florecen los almendros?",
    "Le phare est éteint depuis l'hiver",
    "熊猫喜欢吃竹子",
)


def leans(centre: Floats) -> bool:
    """Given the centre of unit vectors, whose square is their mean cosine. A short one is mostly noise."""
    return bool(centre @ centre >= LEANING)

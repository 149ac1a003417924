"""Random stand-ins for everyday things. Each is a list of parts; its lowest point is put on the floor."""

import numpy as np
from parts import Array, Loft, block, chain, rod, turning

random = np.random.default_rng(0)
between = random.uniform
CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def chance(share: float) -> bool:
    return random.random() < share


def about(value: float, spread: float = 0.3) -> float:
    return value * float(np.exp(random.normal(0, spread)))


def carton() -> list[Loft]:
    return [block((0, 0, 0), (about(1), about(0.9, 0.45), about(0.6, 0.5)), between(0, 0.05))]


def case() -> list[Loft]:
    """A bag, a cushion, an appliance or a cabinet."""
    width, height, depth = 1, about(0.85, 0.45), about(0.55, 0.45)
    body = block((0, height / 2, 0), (width, height, depth), between(0.08, 0.6))
    profile = np.asarray(body.profile)
    profile[:, 1:3] *= 1 + profile[:, :1] / height * random.normal(0, [0.08, 0.2])
    parts = [body]
    if chance(0.3):
        top = height + between(0.03, 0.3)
        parts += chain(
            [(-0.25, height * 0.9, 0), (-0.15, top, 0), (0.15, top, 0), (0.25, height * 0.9, 0)], 0.02
        )
    if chance(0.3):
        drop, radius = between(0.03, 0.3), between(0.02, 0.06)
        parts += [
            rod((x * 0.4, 0.1, z * depth * 0.4), (x * 0.4, -drop, z * depth * 0.4), radius)
            for x, z in CORNERS
        ]
    return parts


def vessel_outline() -> tuple[Array, bool]:
    """Heights and radii from the base up, and whether the top is open."""
    kind = random.integers(7)
    t = np.linspace(0, 1, 8)
    if kind == 0:  # A tin, a tumbler or a bin.
        return np.c_[[0, about(2.3, 0.45)], [1 if chance(0.5) else between(0.65, 1), 1]], chance(0.55)
    if kind in (1, 2):  # A bowl or a cup, perhaps on a foot or a stem.
        base, foot = (
            between(0.3, 0.75),
            random.choice([0, between(0.05, 0.25), between(0.5, 1.8)], p=[0.55, 0.35, 0.1]),
        )
        wall = np.c_[foot + about(0.9 if kind == 1 else 1.9) * t ** between(1.3, 3.5), base + (1 - base) * t]
        stem = base * 0.9 if foot < 0.3 else 0.1
        return np.r_[[[0, base * 1.1], [min(foot, 0.15), stem], [foot * 0.9, stem]], wall], True
    if kind == 3:  # A bottle or a jar.
        body, neck = about(3, 0.35), between(0.25, 0.8)
        shoulder = body + about(1.3, 0.5) * (1 - neck)
        heights = [0, 0.15, body / 2, body, body * 0.4 + shoulder * 0.6, shoulder, shoulder + about(0.7, 0.6)]
        return np.c_[
            heights, [0.85, 1, about(0.97, 0.08), 1, (1 + neck) * 0.53, neck, neck * between(0.6, 1)]
        ], False
    if kind == 4:  # A pot or a vase.
        angles = between(0.3, 0.9) * (1 - t) + between(2.1, 2.9) * t
        belly = np.c_[(np.cos(angles[0]) - np.cos(angles)) * about(0.95, 0.25), np.sin(angles)]
        if chance(0.5):
            belly = np.r_[[[-between(0.1, 0.3), belly[0, 1] * between(1, 1.3)]], belly]
        top, neck = belly[-1]
        if chance(0.5):
            return np.r_[belly, [[top + about(0.5, 0.7), neck * about(1)]]], True
        return np.r_[belly, [[top + 0.2, 0.1], [top + 0.3, 0.15], [top + 0.4, 0.05]]], False
    if kind == 5:  # A lamp, a candlestick or a cone.
        base, stem, top = about(0.8, 0.8), between(0.08, 0.35), about(2.5, 0.4)
        outline = [[0, 1], [base * 0.3, between(0.6, 1)], [base, between(0.3, 0.8)], [base * 1.2, stem]]
        shade = [[base * 1.2 + top, stem]]
        if chance(0.5):
            radius = about(1.3)
            shade += [[shade[0][0], radius], [shade[0][0] + about(radius), radius * between(0.3, 1)]]
        return np.array(outline + shade), False
    return np.c_[
        t * about(2.6, 0.45), np.exp(np.convolve(random.normal(0, 0.5, 10), [0.3] * 3, "valid"))
    ], chance(0.3)


def vessel() -> list[Loft]:
    outline, is_open = vessel_outline()
    bottom, (top, lip) = outline[0, 0], outline[-1]
    inside = outline[::-1] * [1, 0.93] + [0.03, 0] if is_open else outline[-1:]
    rows = np.r_[[[bottom, 0]], outline, inside, inside[-1:] * [1, 0]]
    squash = between(0.45, 0.9) if not is_open and chance(0.2) else 1
    rounding = between(0.3, 0.8) if chance(0.1) else 1
    parts = [Loft(np.c_[rows, rows[:, 1] * squash, 0 * rows[:, 0]], rounding)]

    def wall(share: float) -> Array:
        return np.array([np.interp(share * top, outline[:, 0], outline[:, 1]), share * top, 0])

    if chance(0.35):
        high, low = wall(between(0.7, 0.92)), wall(between(0.2, 0.4))
        out = np.array([between(0.4, 0.75), 0, 0])
        parts += chain(
            [high, high + out * 0.8, (high + low) / 2 + out * 1.1, low + out * 0.7, low], about(0.08)
        )
    if chance(0.15):
        start = wall(between(0.3, 0.9)) * [-0.9, 1, 1]
        parts.append(rod(start, start + [-about(0.7, 0.5), about(0.9, 0.5), 0], about(0.15), 0.5))
    if chance(0.1):  # Something grows in it.
        for _ in range(random.integers(3, 9)):
            place = np.array([0, top + about(1.5), 0]) + random.normal(0, 0.7, 3)
            leaves = block(place, np.exp(random.normal(0, 0.4, 3)), 1, between(0, 3))
            parts += [rod((0, top, 0), place, lip / 20), leaves]
    return parts


def furniture() -> list[Loft]:
    """A chair, a stool, a table or a sofa."""
    soft, backed = chance(0.3), chance(0.65)
    width = about(1.8, 0.4) if (soft or not backed) and chance(0.6) else about(1.05, 0.12)
    seat = about(0.5 if soft else 0.95, 0.25)
    thick, rounding = seat * (between(0.6, 0.95) if soft else between(0.05, 0.2)), between(0, 0.5)
    parts = [block((0, seat - thick / 2, 0), (width, thick, 1), rounding)]
    leg, splay = between(0.025, 0.06), between(0, 0.12)
    for x, z in CORNERS:
        top = np.array([x * (width / 2 - 0.08), seat - thick / 2, z * 0.42])
        parts.append(rod(top, (top[0] + x * splay, 0, top[2] + z * splay), leg, between(0.6, 1)))
    if not backed:
        return parts
    back, lean, arm = about(0.6 if soft else 0.95, 0.15), between(0, 0.25), between(0.3, 0.5)
    panel = back * (1 if soft or chance(0.4) else between(0.15, 0.5))
    size = (width * between(0.85, 1), panel, 0.28 if soft else 0.06)
    parts.append(
        block((0, seat + back - panel / 2, -0.42 - lean * (back - panel / 2)), size, between(0, 0.7), -lean)
    )
    for x in np.linspace(-0.42, 0.42, random.integers(2, 8)) * width:
        parts.append(rod((x, seat, -0.42), (x, seat + back * 0.9, -0.42 - lean * back * 0.9), leg * 0.8))
    for x in np.array([-0.47, 0.47]) * width if chance(0.5) else []:
        if soft:
            parts.append(block((x, seat, 0), (0.25, arm * 1.4, 1), rounding))
        else:
            parts += chain([(x, seat, 0.42), (x, seat + arm, 0.35), (x, seat + arm * 1.15, -0.5)], leg)
    return parts


def animal() -> list[Loft]:
    girth, legs = about(0.42, 0.2), about(0.5, 0.25)
    width, thigh = girth * between(0.7, 1), about(0.075, 0.2)
    head = np.array([random.normal(0, 0.08), legs + between(-0.05, 0.45), between(0.5, 0.75)])
    skull = about(0.28, 0.25)
    parts = [
        block((0, legs, 0), (width, girth, 1), between(0.7, 1)),
        block(head, (skull, skull, skull * 1.3), 1),
    ]
    parts.append(rod((0, legs, 0.3), head, girth * 0.4, 0.7))
    for x, z in CORNERS:
        hip = np.array([x * width * 0.3, legs, z * 0.33])
        parts.append(rod(hip, (hip[0] * between(0.8, 1.4), 0, hip[2] + random.normal(0, 0.1)), thigh, 0.65))
    for x in (-1, 1):
        parts.append(
            rod(head, head + skull * np.array([x * 0.4, about(0.75), random.normal(0, 0.3)]), 0.06, 0.3)
        )
    steps = np.array([random.normal(0, 0.07), between(-0.15, 0.2), -between(0.03, 0.25)])
    tail = np.cumsum([(0, legs + girth / 5, -0.4), *(steps + random.normal(0, 0.04, (3, 3)))], axis=0)
    return parts + (chain(tail, about(0.05, 0.6), 0.75) if tail[:, 1].min() > 0.05 else [])


def figure() -> list[Loft]:
    """A person, a bird or a soft toy."""
    if chance(0.35):
        parts = [block((0, 1.17, 0), (about(0.4, 0.15), 0.7, about(0.27, 0.2)), 0.7)]
        parts.append(block((0, 1.62, 0.03), np.array([0.19, 0.25, 0.22]) * about(1.1, 0.2), 1))
        for x in (-1, 1):
            foot = np.array([x * between(0.08, 0.22), 0.04, random.normal(0, 0.13)])
            arm = np.cumsum(
                [(x * 0.21, 1.42, 0), *random.normal((x * 0.04, -0.24, 0.06), 0.07, (2, 3))], axis=0
            )
            parts += [
                rod((x * 0.1, 0.9, 0), foot, 0.1, 0.6),
                block(foot + [0, 0, 0.06], (0.1, 0.08, 0.27), 0.6),
            ]
            parts += chain(arm, 0.055, 0.85)
        return parts
    height, length, skull = about(0.9, 0.25), about(1.1, 0.25), about(0.7, 0.2)
    head = np.array([0, height + skull * 0.3, max(length - 0.8, 0) * between(0.1, 0.5)])
    parts = [block((0, height / 2, 0), (1, height, length), between(0.7, 1)), block(head, [skull] * 3, 1)]
    parts.append(block(head + [0, -0.05, skull / 2], np.array([0.4, 0.25, 0.4]) * skull, 1))
    if chance(0.5):
        parts.append(
            rod((0, height / 2, -length / 4), (0, height * between(0.4, 1.1), -length * 0.65), 0.3, 0.2)
        )
    for place, size in [
        (head + [skull / 3, skull / 2, 0], (0.2, about(0.45, 0.5), 0.12)),
        (np.array([0.5, height * 0.65, 0.15]), (about(0.35), about(0.35), about(0.4))),
        (np.array([between(0.25, 0.55), 0.12, 0.4]), (about(0.3), 0.35, about(0.5))),
    ]:
        if chance(0.5):
            parts += [block(place * [x, 1, 1], size, 1) for x in (-1, 1)]
    return parts


def vehicle() -> list[Loft]:
    length, wheel, body, cabin = about(2.1, 0.25), about(0.2, 0.25), about(0.42), about(0.36, 0.4)
    share, track = between(0.35, 0.95), between(0.5, 0.7)
    parts = [block((0, wheel * 0.8 + body / 2, 0), (1, body, length), between(0.1, 0.5))]
    roof = (0, wheel * 0.8 + body, -between(-0.2, 0.5) * (1 - share) * length)
    parts.append(block(roof, (0.88, 2 * cabin, share * length), between(0.2, 0.8)))
    for x, z in CORNERS:
        parts.append(
            rod((x * (track - 0.17), wheel, z * length * 0.32), (x * track, wheel, z * length * 0.32), wheel)
        )
    return parts


def shoe() -> list[Loft]:
    """A shoe, or anything else that is long and higher at one end."""
    width, shaft, heel = about(0.18, 0.12), about(0.45, 0.4), between(0.08, 0.25) if chance(0.3) else 0
    along = np.array([0, 0.04, 0.2, 0.42, 0.52, 0.72, 0.93, 1])
    top = np.array([shaft * 0.6, shaft, shaft * 0.95, shaft, 0.3, 0.2, 0.14, 0.07]) * about(1, 0.1)
    sole = heel * np.array([1, 1, 1, 0.6, 0.3, 0, 0, 0]) + [0.05, 0, 0, 0, 0, 0, 0.02, 0.05]
    top = top + sole
    half = width * np.array([0.05, 0.55, 0.8, 0.85, 0.95, 1, 0.65, 0.05])
    profile = np.c_[along, half, (top - sole) / 2, -(top + sole) / 2]
    upper = Loft(profile, between(0.5, 1), axes=turning(0, np.pi / 2))
    return [upper, block((0, heel / 2 + 0.02, 0.15), (width * 1.3, heel + 0.04, 0.22), 0.3)]


def flat() -> list[Loft]:
    """A book, a mat, a plate or a tool that lies on the floor."""
    width, height, depth = 1, about(0.05, 0.8), about(0.55, 0.6)
    depth = 1 if chance(0.3) else depth
    profile = [[0, 0, 0, 0], [0, width, depth, 0], [2 * height, width, depth, 0], [2 * height, 0, 0, 0]]
    return [Loft(profile, 1 if depth == 1 else between(0, 0.6))]


def panel() -> list[Loft]:
    """A picture, a sign or a screen."""
    height = about(0.9)
    foot = [block((0, -0.1, 0), (0.4, 0.03, 0.25), 0.4), rod((0, -0.1, 0), (0, 0.1, 0), 0.04)]
    return [block((0, height / 2, 0), (1, height, about(0.05)), 0, -between(0, 0.15))] + (
        foot if chance(0.4) else []
    )


def heap() -> list[Loft]:
    """A fruit or a stone, or a few lumps and sticks."""
    parts = [
        block((0, 0, 0), np.exp(random.normal(0, between(0, 0.45), 3)), 1 if chance(0.6) else between(0.3, 1))
    ]
    for _ in range(random.integers(1, 6) if chance(0.7) else 0):
        place = random.normal((0, 0.2, 0), 0.4)
        lump = block(place, 0.6 * np.exp(random.normal(0, 0.5, 3)), between(0, 1), between(0, 3))
        parts.append(lump if chance(0.7) else rod((0, 0, 0), place * 2, about(0.08, 0.5)))
    return parts


SHARES = {
    carton: 9,
    case: 11,
    vessel: 28,
    furniture: 12,
    animal: 9,
    figure: 9,
    vehicle: 5,
    shoe: 5,
    flat: 4,
    panel: 2,
    heap: 6,
}


def any_shape() -> tuple[list[Loft], bool]:
    """A random thing, and whether it is a plain box."""
    make = list(SHARES)[random.choice(len(SHARES), p=np.array(list(SHARES.values())) / 100)]
    return make(), make is carton

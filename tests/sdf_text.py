"""Builds SDF text for tests."""


def tag(element, /, *content, **attributes):
    """A tuple in the content is a list of numbers."""
    text = "".join(" ".join(map(str, part)) if isinstance(part, tuple) else str(part) for part in content)
    return (
        f"<{element}"
        + "".join(f' {key}="{value}"' for key, value in attributes.items())
        + f">{text}</{element}>"
    )


def tags(name, **children):
    return tag(name, *(tag(key, value) for key, value in children.items()))


def pose(*numbers, **attributes):
    return tag("pose", numbers + (0,) * (6 - len(numbers)), **attributes)


def sphere(radius=0.1):
    return tags("sphere", radius=radius)


def box(*size):
    return tags("box", size=size or (0.2, 0.2, 0.2))


def collision(shape, *content, name="collision"):
    return tag("collision", tag("geometry", shape), *content, name=name)


def surface(mu=None, kp=None, torsion=None, bounce=None, **contact):
    friction = ("" if mu is None else tags("ode", mu=mu, mu2=mu)) + tags("torsional", **(torsion or {}))
    normal = [tag(key, value) for key, value in contact.items()] + [tags("ode", kp=kp) if kp else ""]
    return tag(
        "surface", tag("friction", friction), tag("contact", *normal), tags("bounce", **(bounce or {}))
    )


def inertial(mass, *content, **inertia):
    return tag("inertial", tag("mass", mass), tags("inertia", **inertia), *content)


def model(name, *content, **attributes):
    return tag("model", *content, name=name, **attributes)


def link(name, *content):
    return tag("link", *content, name=name)


def joint(kind, parent, child, *content, name="joint"):
    return tag("joint", tag("parent", parent), tag("child", child), *content, name=name, type=kind)


def axis(*direction, element="axis", limit=None, **dynamics):
    limits = tags("limit", lower=limit[0], upper=limit[1]) if limit else ""
    return tag(element, tag("xyz", direction), limits, tags("dynamics", **dynamics))


def ball(name, *content, skin="", mass=1):
    """A solid sphere of radius 0.1 m."""
    moments = dict.fromkeys(("ixx", "iyy", "izz"), 0.004 * mass)
    return model(name, link("link", inertial(mass, **moments), collision(sphere(), skin)), *content)


def include(uri, *content, **attributes):
    return tag("include", tag("uri", uri), *content, **attributes)


def start(linear=(0, 0, 0), angular=(0, 0, 0)):
    return tag(
        "plugin", tag("linear", linear), tag("angular", angular), filename="libInitialVelocityPlugin.so"
    )


def sdf(*content, version="1.9"):
    return tag("sdf", *content, version=version)


def world(*content, version="1.9"):
    """Each part of the content has a line of its own, from line 2 on."""
    return sdf('<world name="w">\n' + "\n".join(content) + "\n</world>", version=version)


def obj_box(low, high, name="box"):
    """Its faces count their corners from the end, so that boxes can follow one another in a file."""
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    lines = [f"o {name}", *(f"v {x} {y} {z}" for x, y, z in corners)]
    return "\n".join(lines + ["f " + " ".join(str(i - 8) for i in face) for face in faces]) + "\n"


GROUND = include("model://ground_plane")
STATIC = tag("static", "true")

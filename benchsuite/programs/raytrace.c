/* Traces mirrored spheres over a chequered floor, and prints a checksum of the picture. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SPHERES = 24, BOUNCES = 4 };

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector centre;
    double radius, shine;
} Sphere;

static Sphere spheres[SPHERES];
static const Vector sun = {0.48, 0.8, -0.36};

static double dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* The point at distance t along a ray. */
static Vector along(Vector from, Vector direction, double t)
{
    return (Vector){from.x + t * direction.x, from.y + t * direction.y, from.z + t * direction.z};
}

static Vector unit(Vector v)
{
    double length = sqrt(dot(v, v));
    return (Vector){v.x / length, v.y / length, v.z / length};
}

static const Sphere *first_hit(Vector from, Vector direction, double *distance)
{
    const Sphere *hit = NULL;
    *distance = INFINITY;
    for (const Sphere *s = spheres; s < spheres + SPHERES; s++) {
        Vector offset = along(s->centre, from, -1);
        double middle = dot(offset, direction);
        double square = middle * middle - dot(offset, offset) + s->radius * s->radius;
        if (square < 0)
            continue;
        double t = middle - sqrt(square);
        if (t > 1e-6 && t < *distance) {
            *distance = t;
            hit = s;
        }
    }
    return hit;
}

static double sunlight(Vector point, Vector normal)
{
    double distance;
    return first_hit(point, sun, &distance) ? 0.1 : 0.1 + 0.9 * fmax(0, dot(normal, sun));
}

static double trace(Vector from, Vector direction, int bounces)
{
    double distance;
    const Sphere *hit = first_hit(from, direction, &distance);
    if (!hit && direction.y > -1e-3)
        return 0.6 + 0.4 * direction.y;
    if (!hit) {
        Vector ground = along(from, direction, -from.y / direction.y);
        double paint = (lround(ground.x) + lround(ground.z)) % 2 ? 0.3 : 0.9;
        return paint * sunlight(ground, (Vector){0, 1, 0});
    }
    Vector point = along(from, direction, distance);
    Vector normal = unit(along(point, hit->centre, -1));
    double light = (1 - hit->shine) * sunlight(point, normal);
    if (bounces > 0)
        light +=
            hit->shine * trace(point, along(direction, normal, -2 * dot(direction, normal)), bounces - 1);
    return light;
}

static void render(unsigned char *picture, int width, int height)
{
    const Vector eye = {0, 2, -7};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            Vector ray = {(x - width / 2.0) / height, 0.35 - (double)y / height, 1};
            picture[y * width + x] = (unsigned char)(255 * trace(eye, unit(ray), BOUNCES));
        }
    }
}

int main(int argc, char **argv)
{
    int height = argc > 1 ? atoi(argv[1]) : 60, width = height * 4 / 3;
    unsigned char *picture = malloc((size_t)width * height);
    unsigned checksum = 0;
    for (int s = 0; s < SPHERES; s++) {
        double radius = 0.35 + 0.08 * (s % 4);
        spheres[s] = (Sphere){{1.4 * (s % 6) - 3.5, radius, 1.5 * (s / 6) - 1}, radius, 0.2 * (s % 5)};
    }
    render(picture, width, height);
    for (int i = 0; i < width * height; i++)
        checksum = checksum * 33 + picture[i];
    printf("%dx%d: %08x\n", width, height, checksum);
    free(picture);
    return 0;
}

/* Two computations that have nothing in common: each picks an element at random. */
typedef struct { int x, y; } Element;
typedef struct { Element *elements; long size; } Netlist;
long draw(void *generator, long limit);

void get_random_pair(Netlist *netlist, Element **a, Element **b, void *generator)
{
    long id_a = draw(generator, netlist->size);
    Element *element_a = &netlist->elements[id_a];

    long id_b = draw(generator, netlist->size);
    Element *element_b = &netlist->elements[id_b];

    *a = element_a;
    *b = element_b;
}

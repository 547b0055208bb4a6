#include "report.h"

void basics(void), geometry(void), tree(void), worlds(void), bodies(void), shapes(void),
    joints(void), events(void), callbacks(void), queries(void), edits(void), manifolds(void),
    extremes(void);

int main(void) {
    void (*areas[])(void) = {basics, geometry,  tree,    worlds, bodies,    shapes,  joints,
                             events, callbacks, queries, edits,  manifolds, extremes};
    for (int i = 0; i < COUNT(areas); i++) {
        areas[i]();
        SAME(b2GetByteCount());
    }
    return 0;
}

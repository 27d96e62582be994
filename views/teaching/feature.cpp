#include "views/teaching/feature.h"

#include "views/panels/lattice_panel.h"

namespace fixscope {

void addTeaching(Workbench& bench) {
    addBlockPanel(bench);
    addPacing(bench);
    addLessons(bench);
    addPredicting(bench);
    addScripts(bench);
    // Kildall and the dragon book descend from the top; abstract interpretation climbs.
    bench.addSwitch(
        Workbench::Menu::View, "Start Lattices at the Top", "latticeFromTop", false,
        [&lattice = bench.panels().lattice](bool isOn) { lattice.setUpsideDown(isOn); });
}

} // namespace fixscope

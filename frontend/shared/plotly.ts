/** The parts of Plotly that Treadle uses. It is large, so Chart loads it on demand. */
import bar from "plotly.js/lib/bar";
import Plotly from "plotly.js/lib/core";
import heatmap from "plotly.js/lib/heatmap";
import scattergl from "plotly.js/src/traces/scattergl/strict";

Plotly.register([bar, heatmap, scattergl]);

export default Plotly;

declare module "*.css";
declare module "plotly.js/lib/*";
declare module "plotly.js/src/*";

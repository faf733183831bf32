import "./demos.css";

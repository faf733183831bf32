import { render } from "preact";
import { Page } from "./Page";
import { Upload } from "./Upload";
import "./quotes.css";

const upload = document.getElementById("upload");
if (upload) {
  const base = `quotes/projects/${upload.dataset.project}`;
  render(
    <Upload base={base} action="classifiers" verb="Train on" titled onDone={({ url }) => location.assign(url)} />,
    upload,
  );
}

const mount = document.getElementById("classifier");
if (mount) {
  mount.replaceChildren();
  render(<Page id={mount.dataset.classifier ?? ""} me={mount.dataset.me ?? ""} />, mount);
}

// The page's two kinds of control.

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

export interface Slider {
  label: string;
  min: number;
  max: number;
  value: number;
  unit?: string;
  /** PlayCanvas's own fog has no such setting. */
  brumeOnly?: boolean;
  apply: (value: number) => void;
}

/** Replaces the sliders in `parent`, and applies each one's first value. */
export function showSliders(parent: HTMLElement, sliders: Slider[]): void {
  parent.replaceChildren(...sliders.map(makeSlider));
}

function makeSlider({
  label,
  min,
  max,
  value,
  unit = "",
  brumeOnly = false,
  apply,
}: Slider): HTMLElement {
  const digits = Math.max(0, Math.ceil(1.5 - Math.log10(max - min)));
  const output = document.createElement("output");
  const input = Object.assign(document.createElement("input"), {
    type: "range",
    min,
    max,
    step: "any",
    value,
  });
  input.ariaLabel = label;
  input.classList.toggle("brume-only", brumeOnly);
  const update = () => {
    output.value = input.valueAsNumber.toFixed(digits) + unit;
    input.style.setProperty(
      "--filled",
      `${String((100 * (input.valueAsNumber - min)) / (max - min))}%`,
    );
    apply(input.valueAsNumber);
  };
  input.addEventListener("input", update);
  update();
  const row = document.createElement("label");
  row.append(label, output, input);
  return row;
}

/** Fills `parent` with a row of radio buttons, and chooses `first`. */
export function showChoices<Key extends string>(
  parent: HTMLElement,
  labels: Record<Key, string>,
  first: NoInfer<Key>,
  choose: (key: Key) => void,
): void {
  const rows = (Object.keys(labels) as Key[]).map((key) => {
    const input = Object.assign(document.createElement("input"), {
      type: "radio",
      name: parent.id,
      checked: key === first,
    });
    input.addEventListener("change", () => {
      choose(key);
    });
    const row = document.createElement("label");
    row.append(input, labels[key]);
    return row;
  });
  parent.replaceChildren(...rows);
  choose(first);
}

// Reports a click on a chart as shares of its plot area, measured from the bottom left.

export default function ({ data, setTriggerValue }) {
  document.body.onclick = (event) => {
    const plot = event.target.closest(`.st-key-${data.chart} svg`)?.querySelector(".plot_marks path");
    if (!plot) return;
    const box = plot.getBoundingClientRect();
    const point = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    if (point.every((share) => share >= 0 && share <= 1)) setTriggerValue("point", point);
  };
  return () => (document.body.onclick = null);
}

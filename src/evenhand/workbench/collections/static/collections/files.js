/** Refuses too large an upload before it is sent. The server would just close the connection. */

const input = document.getElementById("files");

input?.addEventListener("change", () => {
  const { mostBytes, mostFiles } = input.dataset;
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const tooMuch = bytes > mostBytes || input.files.length > mostFiles;
  input.setCustomValidity(tooMuch ? `Upload up to ${mostBytes / 1e6} MB and ${mostFiles} files at a time.` : "");
  if (tooMuch) input.reportValidity();
});

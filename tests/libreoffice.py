"""What LibreOffice shows of Word files. Its bridge runs in the system's Python, as a script."""

import json
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

PYTHON = shutil.which("python3", path="/usr/bin")


def is_installed():
    has_both = shutil.which("soffice") and PYTHON
    return bool(has_both) and not subprocess.call([PYTHON, "-c", "import uno"])


def shown(jobs, folder):
    """Take each path with "Accept", "Reject" or "PDF". Return the paragraphs and cells of each."""
    given = json.dumps([(Path(path).as_uri(), action) for path, action in jobs])
    command = [PYTHON, __file__, (folder / "profile").as_uri()]
    done = subprocess.run(
        command, input=given, text=True, stdout=subprocess.PIPE, check=True, timeout=900
    )
    return json.loads(done.stdout)


def convert(paths, suffix, folder):
    """Save each file again, into a folder."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", "--headless", profile, "--convert-to", suffix, "--outdir", folder, *paths]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=900)


def _each(holder):
    items = holder.createEnumeration()
    while items.hasMoreElements():
        yield items.nextElement()


def _portion(portion):
    kind = portion.TextPortionType
    if kind == "Footnote":
        return f"[note: {portion.Footnote.getString().strip()}]"
    if kind == "TextField":
        return getattr(portion.TextField, "SourceName", portion.getString())
    if kind == "ContentControl":
        return "".join(map(_portion, _each(portion.ContentControl)))
    return "" if kind.startswith("Annotation") else portion.getString()


def _blocks(text):
    blocks = []
    for block in _each(text):
        if block.supportsService("com.sun.star.text.TextTable"):
            blocks.append(
                {name: _blocks(block.getCellByName(name)) for name in block.getCellNames()}
            )
        else:
            blocks.append("".join(map(_portion, _each(block))))
    return blocks


def _main(profile):
    import uno
    from com.sun.star.beans import PropertyValue

    pipe = f"pipe,name={uuid.uuid4().hex};urp;"
    command = ["soffice", "--headless", f"-env:UserInstallation={profile}", f"--accept={pipe}"]
    office = subprocess.Popen(command, stdout=sys.stderr)
    resolver = uno.getComponentContext().ServiceManager.createInstance(
        "com.sun.star.bridge.UnoUrlResolver"
    )
    for _ in range(300):
        try:
            services = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext").ServiceManager
            break
        except Exception:
            time.sleep(0.2)
    desktop, helper = (
        services.createInstance(f"com.sun.star.frame.{name}")
        for name in ("Desktop", "DispatchHelper")
    )
    found = []
    for url, action in json.load(sys.stdin):
        file = desktop.loadComponentFromURL(url, "_blank", 0, ())
        if action == "PDF":
            file.storeToURL(
                url.replace(".docx", ".pdf"),
                (PropertyValue("FilterName", 0, "writer_pdf_Export", 0),),
            )
        else:
            frame = file.getCurrentController().getFrame()
            helper.executeDispatch(frame, f".uno:{action}AllTrackedChanges", "", 0, ())
        page = file.StyleFamilies.getByName("PageStyles").getByName("Standard")
        margins = [
            text.getString()
            for text in (page.HeaderText, page.FooterText)
            if text and text.getString()
        ]
        blocks = _blocks(file.Text)
        if len(blocks) > 1 and blocks[-1] == "" and isinstance(blocks[-2], dict):
            blocks.pop()  # a table cannot end a file
        found.append([*blocks, *margins])
        file.close(True)
    print(json.dumps(found))
    desktop.terminate()
    office.wait()


if __name__ == "__main__":
    _main(sys.argv[1])

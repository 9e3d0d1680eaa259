# Describes the interpreter that runs it. venv.go reads the result.
import sys

if sys.path[0] == "":  # the project's own modules must not stand in for those below
    del sys.path[0]
import json, os, site, sysconfig

executable = os.path.realpath(sys.executable)
scheme = "venv" if "venv" in sysconfig.get_scheme_names() else "posix_prefix"
in_venv = sys.prefix != sys.base_prefix
scripts = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
if site.ENABLE_USER_SITE:
    scripts.insert(0, os.path.join(site.getuserbase(), "bin"))

json.dump({
    "executable": executable,
    "home": getattr(sys, "_home", None) or os.path.dirname(executable),
    "version": "%d.%d.%d" % sys.version_info[:3],
    "venv": sys.prefix if in_venv else "",
    "bin": os.path.dirname(sys.executable),
    "site_layout": sysconfig.get_path("purelib", scheme, {"base": "/", "platbase": "/"}),
    "sites": [p for p in sys.path if os.path.basename(p) in ("site-packages", "dist-packages")],
    "scripts": scripts,
}, sys.stdout)

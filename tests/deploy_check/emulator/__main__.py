"""MiniStack with our stand-ins. This package runs in the tools' environment, so it imports nothing of Backstory."""

from ministack import app

from tests.deploy_check.emulator import functions, resources, roles

functions.install()
resources.install()
roles.install()
app.main()

"""`python -m viewer` is `robot-crowd`."""

from viewer.commands.main import main

raise SystemExit(main())

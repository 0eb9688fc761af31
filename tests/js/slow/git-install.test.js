// It builds the last commit from nothing, which takes minutes, so ./dev test leaves it out.

import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertRunsInNode, installPackage } from "../installed.js";
import { root } from "../support.js";

test("the package installs from a git URL", () => assertRunsInNode(installPackage(`git+${pathToFileURL(root)}`)));

// Creates the tests' virtual environment in a process of its own, so that other steps can run meanwhile.
import { setUpPython } from "./tools.ts";

setUpPython();

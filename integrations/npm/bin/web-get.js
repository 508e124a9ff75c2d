#!/usr/bin/env node
import { launchBinary } from "../launch.js";

launchBinary("web-get");

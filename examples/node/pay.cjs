#!/usr/bin/env node
// Takes one payment for each accepted press of `pay`. You play the card terminal.
"use strict";

const readline = require("node:readline");
const { Client } = require("debounced-client");

const answers = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();

new Client({
  buttons: ["pay"],
  // `order` is the same after any crash, so a payment service that takes it as an idempotency key charges once.
  async work(accepted, order) {
    console.log(`Approve order ${order}? [y/n]`);
    return (await answers.next()).value === "y";
  },
});

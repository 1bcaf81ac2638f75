// Starts `popcheck lsp` for .pop files.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const command = vscode.workspace.getConfiguration("popcheck").get("program", "popcheck");
  client = new LanguageClient("popcheck", { command, args: ["lsp"] }, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "popcheck" })),
    synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher("**/*.pop") },
  });
  return client.start();
};

exports.deactivate = () => client && client.stop();

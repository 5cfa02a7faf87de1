// The page has the library as a script before its own.
declare const cytoscape: typeof import("cytoscape");

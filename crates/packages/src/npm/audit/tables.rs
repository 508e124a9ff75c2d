//! What is known about npm packages without installing them.

use crate::names::NameSet;

/// In the format of [`crate::audit::conventions::Conventions`]. A word with a leading dot is a file extension.
pub const CONVENTIONS: &str = "
    @types/node @types/bun bun-types @types/deno @types/web @types/chrome @types/firefox-webext-browser @types/dom-*
        @types/w3c-* @types/wicg-* @types/web-* @types/*-browser @types/google* @types/gapi* @types/gtag.js @types/grecaptcha
        @types/webpack-env @types/serviceworker @types/audioworklet @types/offscreencanvas @types/webxr @types/youtube
        @types/trusted-types @types/emscripten @types/jquery @webgpu/types @cloudflare/workers-types @typescript/*
        @total-typescript/ts-reset user-agent-data-types patch-package postinstall-postinstall pre-commit
        only-allow npm pnpm yarn corepack node bun bufferutil utf-8-validate fsevents <- always;
    typescript tslib <- =.ts =.tsx =.mts =.cts =tsconfig =jsconfig =tsc typescript ts-* *typescript*;
    ts-node tsx jiti esbuild-register @swc-node/register <- jest webpack-cli eslint mocha cypress typeorm postcss*
        knex gulp hardhat;
    @swc/core @swc/helpers <- @swc/* @swc-node/* *-swc swc-* ts-node tsup next @nestjs/cli @rspack/* =swc;
    sass sass-embedded node-sass sass-loader <- =.scss =.sass =scss =sass;
    less less-loader <- =.less =less;
    stylus stylus-loader <- =.styl =stylus;
    pug pug-plain-loader <- =.pug =pug;
    ejs <- =.ejs;
    hbs handlebars <- =.hbs;
    postcss postcss-load-config <- postcss-* @tailwindcss/* tailwindcss autoprefixer cssnano stylelint*;
    autoprefixer <- tailwindcss postcss;
    tailwindcss <- @tailwindcss/* *tailwind* =tailwind;
    terser lightningcss esbuild <- vite *-esbuild esbuild-*;
    core-js core-js-pure regenerator-runtime @babel/runtime* <- @babel/* babel-* @swc/* @vue/cli-* react-native;
    @babel/core babel-core <- @babel/* babel-* *-babel =babel;
    babel-jest jest-cli jest-circus jest-jasmine2 <- jest;
    babel-plugin-react-compiler <- =reactCompiler =react-compiler;
    babel-plugin-macros <- *macro*;
    eslint-plugin-* eslint-import-resolver-* <- eslint-config-next eslint-config-airbnb* eslint-config-standard*
        eslint-config-react-app */eslint-config*;
    @oxc-project/runtime unrun <- tsdown rolldown;
    @nuxt/devtools <- nuxt;
    @react-email/ui @react-email/preview-server <- react-email;
    eslint <- eslint-* *eslint*;
    prettier <- prettier-* *prettier*;
    stylelint <- stylelint-*;
    @typescript-eslint/* <- =@typescript-eslint eslint-config-* */eslint-config*;
    webpack webpack-cli webpack-dev-server <- webpack *-loader *-webpack-plugin =webpack;
    rollup <- @rollup/* rollup-*;
    vite <- vitest @vitejs/* vite-* *-vite */vite @sveltejs/kit;
    @vitest/coverage-* @vitest/ui @vitest/browser* @edge-runtime/vm <- vitest vite-plus;
    jsdom <- jest-environment-jsdom;
    playwright playwright-* @playwright/browser-* <- @vitest/browser* @playwright/test =playwright;
    karma-* <- karma;
    jasmine-core <- karma-jasmine jasmine;
    grunt-* <- grunt load-grunt-*;
    gulp-* <- gulp-load-plugins;
    hexo-* <- hexo;
    ember-* @ember/* @glimmer/* @embroider/* loader.js broccoli-* <- ember-cli ember-source;
    gatsby-* <- gatsby;
    @docusaurus/* @mdx-js/react <- @docusaurus/core;
    @mdx-js/loader @mdx-js/react <- @next/mdx;
    @parcel/* <- parcel;
    @nx/* @nrwl/* <- nx;
    @commitlint/* <- =commitlint @commitlint/cli;
    @semantic-release/* conventional-changelog-* <- semantic-release @semantic-release/* lerna conventional-changelog*;
    @size-limit/* <- size-limit;
    @stryker-mutator/* <- @stryker-mutator/core;
    @graphql-codegen/* <- @graphql-codegen/cli;
    @vue/cli-plugin-* vue-cli-plugin-* <- @vue/cli-service;
    @vue/compiler-sfc vue-template-compiler <- vue;
    @storybook/* storybook <- =storybook @storybook/*;
    @iconify-json/* @iconify/json <- unocss @unocss/* unplugin-icons @nuxt/* nuxt-icon astro-icon @iconify/*;
    @capacitor/* <- @capacitor/core;
    cordova-* <- =cordova;
    @angular/* @angular-devkit/* @angular-eslint/* zone.js <- @angular/core;
    rxjs reflect-metadata <- @angular/core @nestjs/* typeorm inversify tsyringe type-graphql;
    @nestjs/platform-* @nestjs/schematics class-transformer class-validator <- @nestjs/core @nestjs/common;
    @prisma/client prisma <- prisma @prisma/*;
    pg pg-hstore pg-native mysql mysql2 sqlite3 better-sqlite3 mariadb tedious mssql oracledb <- knex sequelize* typeorm
        drizzle-kit objection @strapi/strapi;
    graphql <- graphql-* *-graphql @apollo/* apollo-* @graphql-* urql @urql/* */graphql;
    react <- =.jsx =.tsx react-* *-react */react next;
    react-dom <- next gatsby react-* *-react */react* @docusaurus/core @remix-run/*;
    react-is <- styled-components recharts;
    react-native-* @react-native* expo-* @expo/* metro* <- react-native expo;
    @types/react @types/react-dom <- =.jsx =.tsx;
    @types/jest <- jest* @jest/* ts-jest react-scripts;
    @types/mdx <- =.mdx;
    vue <- =.vue nuxt vitepress vuepress;
    vue-router <- nuxt;
    svelte <- =.svelte @sveltejs/*;
    preact solid-js <- =.jsx =.tsx;
    @emotion/react @emotion/styled <- @mui/* @chakra-ui/* @emotion/*;
    @popperjs/core popper.js jquery <- bootstrap;
    @testing-library/dom <- @testing-library/*;
    sharp <- next astro gatsby @nuxt/image;
    isbot @react-router/node <- @react-router/dev;
    @astrojs/check <- astro;
    electron <- electron-* @electron*;
    node-gyp node-addon-api nan <- =node-gyp =binding =gypfile;
    pino-pretty <- pino;
    encoding <- node-fetch;
    @opentelemetry/api <- @opentelemetry/*;
";

/// Each line has a package, then its executables, if they do not follow from its name.
pub const EXECUTABLES: &str = "
    typescript tsc tsserver
    @typescript/native-preview tsgo
    @angular/cli ng
    @angular/compiler-cli ngc
    @arethetypeswrong/cli attw
    @changesets/cli changeset
    @nestjs/cli nest
    @lhci/cli lhci
    @microsoft/rush rush
    @napi-rs/cli napi
    @tauri-apps/cli tauri
    @capacitor/cli cap
    @vue/cli-service vue-cli-service
    @sveltejs/kit svelte-kit
    @sveltejs/package svelte-package
    @web/test-runner wtr web-test-runner
    @web/dev-server wds web-dev-server
    @tanstack/router-cli tsr
    @antfu/ni ni nr nlx
    @stryker-mutator/core stryker
    @tailwindcss/cli tailwindcss
    npm-run-all run-s run-p
    npm-run-all2 run-s run-p npm-run-all
    npm-check-updates ncu
    commitizen cz git-cz
    concurrently conc
    cross-env cross-env-shell
    start-server-and-test start-test server-test
    ts-node-dev tsnd
    ts-patch tspc
    uglify-js uglifyjs
    clean-css-cli cleancss
    less lessc
    flow-bin flow
    firebase-tools firebase
    aws-cdk cdk
    serverless sls
    nuxt nuxi
    nitropack nitro
    vite-plus vp
    dependency-cruiser depcruise
    cpx2 cpx
    coffeescript coffee
    @11ty/eleventy eleventy
    @inlang/paraglide-js paraglide-js
    @vscode/test-cli vscode-test
";

/// The prefixes of plugin names that a configuration may omit.
pub const PLUGIN_PREFIXES: &str =
    "eslint-plugin- eslint-config- eslint-import-resolver- eslint-formatter- babel-plugin-
    babel-preset- jest-environment- jest-runner- jest-watch- prettier-plugin- stylelint-config- stylelint- postcss-
    remark-preset- remark- rehype- textlint-rule- commitlint-config- commitlint-plugin- typedoc-plugin- karma-
    docusaurus-plugin- docusaurus-theme- vuepress-plugin- vuepress-theme- semantic-release- serverless- rollup-plugin-
    solhint-plugin- plugin- preset-";

/// Modules that a host provides at run time, and modules that exist only as declarations in `@types`.
pub static UNINSTALLED_MODULES: NameSet = NameSet::new(
    "vscode atom k6 meteor pnpapi obsidian aws-lambda estree estree-jsx mdast hast unist nlcst xast geojson json-schema
     mdx topojson-specification har-format trusted-types express-serve-static-core uno.css windi.css",
);

/// Scopes that projects use as path aliases.
pub static ALIAS_SCOPES: NameSet = NameSet::new(
    "@api @app @assets @common @components @config @constants @helpers @hooks @layouts @lib @models @modules @pages
     @root @services @shared @src @store @styles @utils @views",
);

/// Each line has a package, then patterns for the virtual modules that it provides.
pub const VIRTUAL_MODULES: &str = "
    @docusaurus/core @docusaurus/* @theme/* @theme-original/* @theme-init/* @site/* @generated/*
    @docusaurus/types @docusaurus/* @theme/* @generated/*
    ember-source @ember/* @glimmer/* ember rsvp
    next server-only client-only
    vitepress @theme/* @localSearchIndex @siteData
    gatsby @reach/router
    @builder.io/qwik @qwik-*
    react-native-dotenv @env
    vue-router vue-router/auto*
";

/// Frameworks that bundle their dependencies, and whose applications list them as `devDependencies` by convention.
pub const BUNDLING_FRAMEWORKS: [&str; 6] =
    ["@sveltejs/kit", "svelte", "nuxt", "ember-cli", "electron-vite", "vitepress"];

//! Tests import resolution for C, Ruby, PHP, Lua, Elixir, Haskell, Swift, Solidity and path imports.

use crate::{Ecosystem, assert_resolutions};

#[test]
fn resolves_c_includes() {
    assert_resolutions(
        Ecosystem::C,
        "--- Makefile\n--- include/my/api.h\n--- src/a.h\n--- src/a.c
#include <stdio.h>\n#include <sys/stat.h>\n  #  include <vector>\n#include<openssl/ssl.h>\n#include <my/api.h>",
        "
        src/a.c stdio.h stdlib stdio
        src/a.c sys/stat.h stdlib sys
        src/a.c vector stdlib vector
        src/a.c openssl/ssl.h external openssl
        src/a.c my/api.h local -
        src/a.c a.h relative -
        src/a.c config.h local -
        src/a.c gtest/gtest.h external gtest",
    );
}

#[test]
fn resolves_ruby_requires() {
    assert_resolutions(
        Ecosystem::Ruby,
        "--- Gemfile\n--- extra/e.gemspec\n--- extra/lib/e.rb\n--- lib/my/b.rb\n--- lib/my/a.rb require_relative 'logger'",
        "
        lib/my/a.rb logger relative -
        lib/my/b.rb logger stdlib logger
        lib/my/a.rb net/http stdlib net/http
        lib/my/a.rb my/b local my
        extra/lib/e.rb my/b local my
        lib/my/a.rb rack/test external rack",
    );
}

#[test]
fn resolves_php_namespaces() {
    assert_resolutions(
        Ecosystem::Php,
        r#"
--- composer.json {"name": "me/app", "autoload": {"psr-4": {"App\\": "src/"}}}
--- composer.lock {"packages": [{"name": "psr/log", "autoload": {"psr-4": {"Psr\\Log\\": "src"}}}]}
--- src/A.php
"#,
        r"
        src/A.php App\B local me/app
        src/A.php \Psr\Log\LoggerInterface external psr/log
        src/A.php Exception stdlib Exception
        src/A.php lib/b.php relative -",
    );
}

#[test]
fn resolves_lua_requires() {
    assert_resolutions(
        Ecosystem::Lua,
        "--- lua/my/init.lua\n--- lua/my/a.lua",
        "
        lua/my/a.lua my local my
        lua/my/a.lua ffi stdlib ffi
        lua/my/a.lua socket.http external socket",
    );
}

#[test]
fn resolves_elixir_modules() {
    assert_resolutions(
        Ecosystem::Elixir,
        r#"
--- mix.exs [{:phoenix, "~> 1"}, {:phoenix_live_view, "~> 1"}, {:core, in_umbrella: true}]
--- lib/my_app_web/a.ex
"#,
        "
        lib/my_app_web/a.ex Phoenix.LiveView.JS external phoenix_live_view
        lib/my_app_web/a.ex Core.User local core
        lib/my_app_web/a.ex MyAppWeb.B local MyAppWeb
        lib/my_app_web/a.ex GenServer stdlib GenServer",
    );
}

#[test]
fn resolves_haskell_modules() {
    assert_resolutions(
        Ecosystem::Haskell,
        "--- a.cabal\n--- src/Data/Mine.hs\n--- app/Main.hs",
        "
        app/Main.hs Data.Mine local -
        app/Main.hs Data.List stdlib base
        app/Main.hs Data.Map external -",
    );
}

#[test]
fn resolves_swift_modules() {
    assert_resolutions(
        Ecosystem::Swift,
        "--- Package.swift\n--- Sources/Core/a.swift",
        "
        Sources/Core/a.swift Core local Core
        Sources/Core/a.swift Foundation.NSURL stdlib Foundation
        Sources/Core/a.swift NIO external NIO",
    );
}

#[test]
fn resolves_solidity_remappings() {
    assert_resolutions(
        Ecosystem::Solidity,
        "--- remappings.txt\n@me/=src/\nforge-std/=lib/forge-std/\n--- lib/forge-std/T.sol\n--- src/A.sol",
        "
        src/A.sol ./B.sol relative -
        src/A.sol @me/A.sol local -
        src/A.sol forge-std/T.sol external forge-std
        src/A.sol @openzeppelin/contracts/E.sol external @openzeppelin/contracts",
    );
}

#[test]
fn resolves_path_and_url_imports() {
    assert_resolutions(
        Ecosystem::Path,
        r#"--- package.json {"dependencies": {"tailwindcss": "4"}} --- a.scss --- a.nix"#,
        "
        a.scss base/reset relative -
        a.scss tailwindcss/theme external tailwindcss
        a.scss ~bootstrap/scss/grid external bootstrap
        a.scss sass:math stdlib sass:math
        a.scss //fonts.example.com/a external fonts.example.com
        a.nix <nixpkgs/lib> external nixpkgs",
    );
}

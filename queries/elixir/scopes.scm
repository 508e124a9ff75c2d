; A variable can never shadow a module or a named function, so only aliases have scopes.
[(do_block) (stab_clause)] @scope

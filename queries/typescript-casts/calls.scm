; `<T>a`, which the TSX grammar lacks.
(type_assertion (type_arguments) . (_) @inner) @transparent

<?php
// WordPress would otherwise take the folder that the links lead to for its own.
define('ABSPATH', __DIR__ . '/');
define('WP_USE_THEMES', true);
require ABSPATH . 'wp-blog-header.php';

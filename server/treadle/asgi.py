"""The web application: static files, pages, the API and the socket."""

from channels.routing import ProtocolTypeRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

from treadle.live.consumer import Socket
from treadle.shell.assets import with_static_files
from treadle.shell.bodies import with_body_limits

application = ProtocolTypeRouter(
    {
        "http": with_static_files(with_body_limits(get_asgi_application())),
        "websocket": CookieMiddleware(Socket.as_asgi()),
    }
)

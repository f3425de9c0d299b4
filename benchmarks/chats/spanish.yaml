# Invented, and both written and labelled by a language model.
language: spanish
sessions:
  90:
    - user a1: Hola, soy enfermera en Valparaíso y trabajo de noche. Me cuesta muchísimo dormir de día.
    - assistant a2: Es muy común con los turnos. Usa cortinas opacas y tapones, ponte gafas de sol al volver a casa y evita la cafeína en las últimas seis horas del turno. Una siesta de veinte minutos antes de entrar también ayuda. Intenta acostarte siempre a la misma hora, incluso en tus días libres, y pide a tu familia que no te llame por la mañana.
    - user a3: Además mis dos perros ladran cuando pasa el cartero
    - assistant a4: Un ventilador o una aplicación de ruido blanco puede tapar los ladridos.
    - user: vale
    - assistant: ¡Que descanses!
  50:
    - user b1: Quiero cocinar algo para el cumpleaños de mi madre. Es alérgica a las nueces.
    - assistant b2: Te recomiendo un pastel de tres leches. Bate cinco huevos con azúcar, añade la harina con cuidado y hornea media hora. Luego pincha el bizcocho y báñalo con leche condensada, leche evaporada y crema. Déjalo toda la noche en el refrigerador y cúbrelo con merengue.
    - assistant: ¿Cuántos invitados habrá?
    - user b3: Catorce
    - user b4: El pedido PED-3391 con los moldes todavía no llega
    - assistant: Escribe a la tienda y pide el número de seguimiento.
    - user b5: El PED-3319, el de las velas, sí llegó
    - assistant: Menos mal.
  20:
    - user c1: Antes corría por la costanera, pero me lesioné la rodilla y ahora nado tres veces por semana
    - assistant c2: La natación es ideal. Evita el estilo pecho, que carga las rodillas, y fortalece los cuádriceps con ejercicios suaves.
    - user c3: Estoy ahorrando para viajar a Perú con mi hermana Ximena
    - assistant c4: Mayo y septiembre son buenos meses. Pasa dos días en Cusco para acostumbrarte a la altura y compra las entradas con anticipación.
    - user: gracias
    - assistant: De nada, ¿algo más?
    - user c5: Sí, ¿qué libro me llevo? Me encantan las novelas policiales
    - assistant c6: Prueba con las del detective Heredia, de Ramón Díaz Eterovic.
questions:
  - [user, "¿En qué trabajo?", a1]
  - [user, "¿Tengo algún perro?", a3]
  - [user, "¿Qué alergia tiene mi madre?", b1]
  - [user, "¿Cómo se llama mi hermana?", c3]
  - [user, "que genero de novela me encanta", c5]
  - [user, "¿Qué lesión tuve?", c1]
  - [assistant, "¿Qué pastel me recomendaste?", b2]
  - [assistant, "consejos sobre el turno y la siesta", a2]
  - [assistant, "¿Cuál es el mejor mes para ir a Cusco?", c4]
  - [identifier, "PED-3391", b4]
  - [short, "¿Cuántos invitados vienen?", b3]
unrelated:
  - "¿Quién pintó el Guernica?"
  - "¿Cómo funciona un motor diésel?"
